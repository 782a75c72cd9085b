#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "scene/painter.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

// A body that bulges between two hard pins would pass through the edge that joins them.
constexpr double stiffness_on_skin = 2000;  // N/m

/// Of the source mesh.
std::vector<int> selected_vertices(const Scene::Pin& pin, const PreparedScene::Cloth& cloth,
                                   const SceneKey& key) {
  const PolyMesh& mesh = cloth.source.mesh;
  std::vector<int> vertices;
  if (const auto* group = std::get_if<std::string>(&pin.selection)) {
    for (const int face : faces_of(mesh, *group, key / "group")) {
      for (const PolyMesh::Corner corner : mesh.faces[face]) vertices.push_back(corner.vertex);
    }
  } else if (const auto* corners = std::get_if<Scene::Span>(&pin.selection)) {
    const std::vector<bool> inside = in_box(cloth, *corners, key / "box");
    for (int vertex = 0; vertex < count(inside); ++vertex) {
      if (inside[vertex]) vertices.push_back(vertex);
    }
  } else {
    vertices = std::get<std::vector<int>>(pin.selection);
    if (vertices.empty() && !pin.paint.empty()) vertices = cloth.welded.source_vertices;
  }
  return vertices;
}

int collider_named(const std::string& name, const PreparedScene& scene, const SceneKey& key) {
  std::vector<std::string_view> names;
  for (const PreparedScene::Collider& collider : scene.colliders) {
    names.push_back(collider.source.name);
  }
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    key.fail(fmt::format("there is no collider '{}'{}", name,
                         names.empty() ? "" : suggest(name, names)));
  }
  if (scene.colliders[found - names.begin()].is_body()) {
    key.fail(fmt::format("'{}' is a body; cloth can be attached only to a collider", name));
  }
  return static_cast<int>(found - names.begin());
}

}  // namespace

PreparedScene::ClothPin prepare_pin(const Scene::Pin& given, const PreparedScene::Cloth& cloth,
                                    const PreparedScene& scene, const SceneKey& key) {
  const std::vector<int> leaders = leaders_of(cloth, selected_vertices(given, cloth, key), key);
  std::set<int> vertices(leaders.begin(), leaders.end());
  vertices.erase(-1);
  const std::vector<PreparedScene::Coat> coats =
      Painter(given.paint, cloth, key).by_vertex(&Scene::Paint::stiffness);
  const auto painted = [&](int vertex) { return coats[vertex].over(given.stiffness.value_or(0)); };
  if (!given.paint.empty() && !vertices.empty()) {
    std::erase_if(vertices, [&](int vertex) { return !(painted(vertex) > 0); });
    if (vertices.empty()) (key / "paint").fail("the paint gives no vertex of this pin a stiffness");
  }
  if (vertices.empty()) {
    const auto [low, high] = bounds(cloth.welded.mesh.positions);
    key.fail(
        fmt::format("this pin holds no vertex of a face; the cloth lies from [{:.4g}, "
                    "{:.4g}, {:.4g}] to [{:.4g}, {:.4g}, {:.4g}] m",
                    low.x, low.y, low.z, high.x, high.y, high.z));
  }
  Vec3 middle;
  for (const int vertex : vertices) {
    middle += cloth.start.positions[vertex] / count(vertices);
  }
  PreparedScene::ClothPin own{{.vertices = {vertices.begin(), vertices.end()},
                               .motion = motion_of(given.motion, middle),
                               .stiffness = given.stiffness,
                               .release = given.release.value_or(INFINITY)}};
  if (!given.paint.empty()) {
    std::ranges::transform(vertices, std::back_inserter(own.pin.painted), painted);
  }
  if (!given.attach) return own;
  own.collider = collider_named(*given.attach, scene, key / "attach");
  if (scene.colliders[*own.collider].deforms && !given.stiffness) {
    own.pin.stiffness = stiffness_on_skin;
  }
  return own;
}

}  // namespace muslin
