#include <fmt/core.h>

#include <algorithm>
#include <variant>
#include <vector>

#include "formats/mesh/point_cache.hpp"
#include "model/quantities.hpp"
#include "scene/preparing.hpp"

namespace muslin {
namespace {

/// A cache holds one cloth, or all of the scene's in their order, as a run writes them.
std::vector<Vec3> cached_start(const Scene::Cache& given, std::optional<int> frame, int index,
                               const PreparedScene& scene) {
  const int own = count(scene.cloths[index].positions);
  int first = 0;
  int all = 0;
  for (int i = 0; i < count(scene.cloths); ++i) {
    if (i == index) first = all;
    all += count(scene.cloths[i].positions);
  }
  std::optional<PointCache> cache;
  try {
    cache.emplace(given.file, all).at(0);
  } catch (const Error&) {
    cache.emplace(given.file, own);
    first = 0;
  }
  if (frame > cache->last_frame()) {
    throw Error(fmt::format("{}: it has no frame {}; its last is {:g}", given.file.string(), *frame,
                            cache->last_frame()));
  }
  const std::vector<Vec3> points = cache->at(frame ? *frame : cache->last_frame());
  return {points.begin() + first, points.begin() + first + own};
}

void check_start_size(const PreparedScene::Cloth& cloth) {
  double at_rest = 0;
  double at_start = 0;
  for (int index = 0; index < count(cloth.start.triangles); ++index) {
    const Triangle& triangle = cloth.start.triangles[index];
    if (!has_area(gather(cloth.start.positions, triangle))) {
      throw Error(
          fmt::format("face {} has no area in the start", cloth.welded.sources[index].face));
    }
    at_rest += norm(area_vector(gather(cloth.welded.mesh.positions, triangle)));
    at_start += norm(area_vector(gather(cloth.start.positions, triangle)));
  }
  constexpr double impossible = 8;  // Under the 10 by which the nearest units differ.
  const double scale = std::sqrt(at_start / at_rest);
  if (std::max(scale, 1 / scale) <= impossible) return;
  throw Error(fmt::format(
      "the start of '{}' is {:.3g} times as large as its mesh; it needs the mesh's units and its "
      "order of vertices",
      cloth.source.name, scale));
}

}  // namespace

void prepare_start(const Scene::Cloth& given, int index, PreparedScene& scene,
                   const SceneKey& key) {
  PreparedScene::Cloth& cloth = scene.cloths[index];
  cloth.start = cloth.welded.mesh;
  cloth.has_own_start = !std::holds_alternative<std::monostate>(given.start);
  if (!cloth.has_own_start) return;
  (key / "start").at([&] {
    const auto* cache = std::get_if<Scene::Cache>(&given.start);
    const std::vector<Vec3> points = cache != nullptr
                                         ? cached_start(*cache, given.start_frame, index, scene)
                                         : std::get<std::vector<Vec3>>(given.start);
    if (points.size() != cloth.positions.size()) {
      throw Error(fmt::format("the start has {} vertices, but the mesh of '{}' has {}",
                              points.size(), cloth.source.name, cloth.positions.size()));
    }
    cloth.start.positions = picked(points, cloth.welded.source_vertices);
    for (Vec3& position : cloth.start.positions) {
      position = given.unit * position;
      if (!(norm(position) < quantities::coordinate.highest)) {
        throw Error("the start holds something that is not a usable number");
      }
    }
    check_start_size(cloth);
  });
}

}  // namespace muslin
