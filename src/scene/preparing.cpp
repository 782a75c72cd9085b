#include "scene/preparing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace muslin {

std::string unique_name(const std::optional<std::string>& given, std::string by_default,
                        const PreparedScene& scene, const SceneKey& key) {
  std::string name = given.value_or(std::move(by_default));
  const auto is_taken = [&] {
    const auto has_it = [&](const PreparedScene::Object& object) {
      return object.source.name == name;
    };
    return std::ranges::any_of(scene.cloths, has_it) ||
           std::ranges::any_of(scene.colliders, has_it);
  };
  while (!given && is_taken()) name += "_next";
  if (name.empty() || name.find_first_of("/\\") != std::string::npos ||
      std::ranges::any_of(name, is_control)) {
    (key / "name").fail("a name becomes part of file names, so it cannot be empty or hold a slash");
  }
  if (is_taken()) (key / "name").fail(fmt::format("the name '{}' is used twice", name));
  return name;
}

PolyMesh in_unit(PolyMesh mesh, double unit) {
  for (Vec3& position : mesh.positions) position = position / unit;
  return mesh;
}

Motion placement_of(const AnimatedMesh& source, Vec3 translate, Vec3 rotate) {
  if (translate == Vec3{} && rotate == Vec3{}) return {};
  return {.keys = {{.translation = translate, .rotation = rotate}},
          .pivot = source.unit * centre(bounds(source.mesh.positions))};
}

Motion motion_of(const Scene::Motion& motion, Vec3 default_pivot) {
  Motion result{.pivot = motion.pivot.value_or(default_pivot)};
  for (const auto& [time, translate, rotate] : motion.keys) {
    result.keys.push_back({time, translate, rotate});
  }
  return result;
}

void weld_object(PreparedScene::Object& object, Welding welding, const SceneKey& key) {
  PolyMesh placed = object.source.mesh;
  placed.positions = object.positions;
  object.welded = weld(placed, welding);
  if (object.welded.mesh.triangles.empty()) {
    (key / "mesh").fail(fmt::format("no face of '{}' has any area", object.source.name));
  }
}

void check_size(const PreparedScene::Object& object, double largest, PreparedScene& scene) {
  const double size = diagonal(bounds(object.welded.mesh.positions));
  if (size >= 0.01 && size <= largest) return;
  scene.warnings.push_back(fmt::format("'{}' is {} across; check its units", object.source.name,
                                       format_quantity(size, "m", 3)));
}

const std::vector<int>& faces_of(const PolyMesh& mesh, const std::string& group,
                                 const SceneKey& key) {
  if (mesh.groups.contains(group)) return mesh.groups.at(group);
  std::vector<std::string_view> names;
  for (const auto& entry : mesh.groups) names.push_back(entry.first);
  key.fail(fmt::format("the mesh has no group or material '{}'{}", group,
                       names.empty() ? ", nor any other" : suggest(group, names)));
}

std::vector<bool> in_box(const PreparedScene::Object& object, const Scene::Span& corners,
                         const SceneKey& key) {
  constexpr double rounding = 1e-7;  // m
  if (!std::isfinite(norm(corners.to - corners.from))) key.fail("a corner is not a number");
  const Box3 box = bounds(std::array{corners.from, corners.to});
  std::vector<bool> inside;
  for (const Vec3 place : object.positions) inside.push_back(distance(box, place) <= rounding);
  return inside;
}

std::vector<int> leaders_of(const PreparedScene::Cloth& cloth, std::span<const int> vertices,
                            const SceneKey& key) {
  const int last = count(cloth.positions) - 1;
  for (const int vertex : vertices) {
    if (vertex >= 0 && vertex <= last) continue;
    (key / "vertices")
        .fail(fmt::format("vertices takes whole numbers from 0 to {}, not {}", last, vertex));
  }
  return picked(cloth.welded.leaders, vertices);
}

}  // namespace muslin
