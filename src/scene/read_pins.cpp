#include <fmt/core.h>
#include <set>
#include "base/text.hpp"
#include "geometry/box.hpp"
#include "scene/reading.hpp"

namespace muslin {
namespace {

// A body that bulges between two hard pins would pass through the edge that joins them.
constexpr double stiffness_on_skin = 2000;  // N/m
constexpr Quantity spring{"a pin's stiffness", "N/m", "N/m N/mm", 1e-6, 1e9};

/// Of the source mesh.
std::vector<int> read_selection(const TomlTable& table, const Scene::Cloth& cloth) {
  const PolyMesh& mesh = cloth.source.mesh;
  const std::string_view kind = table.one_of({"vertices", "box", "group"});
  std::vector<int> vertices = table.whole_numbers("vertices", 0, count(mesh.positions) - 1);
  if (kind == "group") {
    for (const int face : faces_of(table, kind, mesh, table.text(kind))) {
      for (const PolyMesh::Corner corner : mesh.faces[face]) vertices.push_back(corner.vertex);
    }
  } else if (kind == "box") {
    constexpr double rounding = 1e-7;  // m
    const std::vector<double> c = table.quantities(kind, 6, quantities::coordinate);
    const Box3 box = bounds(std::array{Vec3{c[0], c[1], c[2]}, Vec3{c[3], c[4], c[5]}});
    for (int vertex = 0; vertex < count(mesh.positions); ++vertex) {
      if (distance(box, cloth.positions[vertex]) <= rounding) vertices.push_back(vertex);
    }
  }
  return vertices;
}

int read_attachment(const TomlTable& table, const Scene& scene) {
  if (table.has("motion")) table.fail("attach", "a pin has a motion or is attached, not both");
  const std::string name = table.text("attach");
  std::vector<std::string_view> names;
  for (const Scene::Collider& collider : scene.colliders) names.push_back(collider.source.name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    table.fail("attach", fmt::format("there is no collider '{}'{}", name,
                                     names.empty() ? "" : suggest(name, names)));
  }
  return static_cast<int>(found - names.begin());
}

}  // namespace

std::vector<Scene::ClothPin> read_pins(const TomlTable& table, const Scene::Cloth& cloth,
                                       const Scene& scene) {
  std::vector<Scene::ClothPin> pins;
  for (const TomlTable& entry : table.tables("pins")) {
    entry.allow({"vertices", "box", "group", "stiffness", "release", "motion", "pivot", "attach"});
    std::set<int> vertices;
    for (const int vertex : read_selection(entry, cloth)) {
      vertices.insert(cloth.welded.leaders[vertex]);
    }
    vertices.erase(-1);
    if (vertices.empty()) {
      const auto [low, high] = bounds(cloth.welded.mesh.positions);
      entry.fail("", fmt::format("this pin holds no vertex of a face; the cloth lies from [{:.4g}, "
                                 "{:.4g}, {:.4g}] to [{:.4g}, {:.4g}, {:.4g}] m",
                                 low.x, low.y, low.z, high.x, high.y, high.z));
    }
    Vec3 middle;
    for (const int vertex : vertices) {
      middle += cloth.welded.mesh.positions[vertex] / count(vertices);
    }
    Pin pin{.vertices = {vertices.begin(), vertices.end()},
            .motion = read_motion(entry, middle),
            .stiffness = entry.optional_quantity("stiffness", spring)};
    pin.release = entry.optional_quantity("release", quantities::time).value_or(pin.release);
    const auto collider =
        entry.has("attach") ? std::optional(read_attachment(entry, scene)) : std::nullopt;
    if (collider && scene.colliders[*collider].deforms && !pin.stiffness) {
      pin.stiffness = stiffness_on_skin;
    }
    pins.push_back({std::move(pin), collider});
  }
  return pins;
}

}  // namespace muslin
