#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <variant>

#include "base/limits.hpp"
#include "geometry/shapes.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

/// By default, a sheet gets about 2,500 vertices on each side.
double spacing_for(const SceneKey& key, std::optional<double> resolution, double area,
                   double length = 0, int sides = 1) {
  const double spacing = resolution.value_or(std::sqrt(area / sides / 2500));
  // A long, thin sheet has its vertices along its border.
  const double vertices = std::ceil(std::max(area / square(spacing), 2 * length / spacing));
  (key / "resolution").at([&] { check_limit(vertices, limits::cloth_vertices); });
  return spacing;
}

/// With two sides, it is a pillow.
PolyMesh rectangle_of(const Scene::Rectangle& rectangle, int sides, const SceneKey& key) {
  const Vec2 size = rectangle.size;
  const double spacing =
      spacing_for(key, rectangle.resolution, sides * size.x * size.y, size.x + size.y, sides);
  const auto cells = [&](double length) {
    return static_cast<int>(std::max(std::round(length / spacing), 1.0 * sides));
  };
  const std::array counts{cells(size.x), cells(size.y)};
  const SheetPlace place{rectangle.center, normalized(rectangle.normal)};
  constexpr double thickness = 0.003;  // m
  return sides == 1 ? rectangle_sheet(size, counts, place)
                    : pillow_sheet(size, counts, std::min(thickness, spacing), place);
}

}  // namespace

PolyMesh sheet_of(const Scene::Cloth& cloth, const SceneKey& key) {
  if (const auto* rectangle = std::get_if<Scene::Rectangle>(&cloth.shape)) {
    return rectangle_of(*rectangle, 1, key / "rectangle");
  }
  if (const auto* pillow = std::get_if<Scene::Pillow>(&cloth.shape)) {
    return rectangle_of(pillow->side, 2, key / "pillow");
  }
  if (const auto* ball = std::get_if<Scene::Ball>(&cloth.shape)) {
    return sphere_sheet(
        ball->center, ball->radius,
        spacing_for(key / "sphere", ball->resolution, 4 * pi * square(ball->radius)));
  }
  if (const auto* disc = std::get_if<Scene::Disc>(&cloth.shape)) {
    return disc_sheet(disc->radius,
                      spacing_for(key / "disc", disc->resolution, pi * square(disc->radius)),
                      {disc->center, normalized(disc->normal)});
  }
  const auto& [from, to, radii, resolution] = std::get<Scene::Tube>(cloth.shape);
  const double girth = pi * (radii[0] + radii[1]);
  const double area = girth * std::hypot(norm(to - from), radii[1] - radii[0]);
  return tube_sheet(from, to, radii,
                    spacing_for(key / "tube", resolution, area, 2 * norm(to - from) + girth));
}

}  // namespace muslin
