#include <algorithm>
#include "base/limits.hpp"
#include "geometry/shapes.hpp"
#include "scene/reading.hpp"

namespace muslin {
namespace {

/// By default, a sheet gets about 2,500 vertices.
double read_spacing(const TomlTable& table, double area, double length = 0, int sides = 1) {
  const double spacing = table.optional_quantity("resolution", quantities::size)
                             .value_or(std::sqrt(area / sides / 2500));
  // A long, thin sheet has its vertices along its border.
  const double vertices = std::ceil(std::max(area / square(spacing), 2 * length / spacing));
  table.at("resolution", [&] { check_limit(vertices, limits::cloth_vertices); });
  return spacing;
}

SheetPlace read_place(const TomlTable& table) {
  return {read_vector(table, "center", quantities::coordinate, Vec3{}),
          read_direction(table, "normal")};
}

}  // namespace

std::optional<PolyMesh> read_sheet(const TomlTable& cloth) {
  const std::string_view kind =
      cloth.one_of({"mesh", "rectangle", "disc", "tube", "pillow", "sphere"});
  if (kind == "mesh") return std::nullopt;
  const TomlTable table = cloth.table(kind);
  if (kind == "rectangle" || kind == "pillow") {
    table.allow({"size", "resolution", "center", "normal"});
    const std::vector<double> size = table.quantities("size", 2, quantities::size);
    const int sides = kind == "pillow" ? 2 : 1;
    const double spacing = read_spacing(table, sides * size[0] * size[1], size[0] + size[1], sides);
    const auto cells = [&](double length) {
      return static_cast<int>(std::max(std::round(length / spacing), 1.0 * sides));
    };
    const std::array counts{cells(size[0]), cells(size[1])};
    if (kind == "rectangle") return rectangle_sheet({size[0], size[1]}, counts, read_place(table));
    constexpr double thickness = 0.003;  // m
    return pillow_sheet({size[0], size[1]}, counts, std::min(thickness, spacing),
                        read_place(table));
  }
  if (kind == "sphere") {
    table.allow({"radius", "resolution", "center"});
    const double radius = table.quantity("radius", quantities::size);
    return sphere_sheet(read_place(table).centre, radius,
                        read_spacing(table, 4 * pi * square(radius)));
  }
  if (kind == "disc") {
    table.allow({"radius", "resolution", "center", "normal"});
    const double radius = table.quantity("radius", quantities::size);
    return disc_sheet(radius, read_spacing(table, pi * square(radius)), read_place(table));
  }
  table.allow({"from", "to", "radius", "resolution"});
  const auto [from, to] = read_ends(table);
  const std::vector<double> radii =
      table.quantities("radius", table.has_array("radius") ? 2 : 1, quantities::size);
  const double area = pi * (radii.front() + radii.back()) *
                      std::hypot(norm(to - from), radii.back() - radii.front());
  return tube_sheet(
      from, to, {radii.front(), radii.back()},
      read_spacing(table, area, 2 * norm(to - from) + pi * (radii.front() + radii.back())));
}

}  // namespace muslin
