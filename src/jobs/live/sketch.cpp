#include "jobs/live/sketch.hpp"
#include <fmt/core.h>
#include "geometry/triangle.hpp"

namespace muslin {

void Sketch::add(const PreparedScene& scene, const Hit& hit) {
  int triangle = hit.triangle;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    if (triangle >= count(cloth.welded.mesh.triangles)) {
      triangle -= count(cloth.welded.mesh.triangles);
      continue;
    }
    if (!is_open_ || guides_.back().cloth != cloth.source.name) {
      guides_.push_back({cloth.source.name});
    }
    is_open_ = true;
    const Triangle vertices =
        gather(cloth.welded.source_vertices, cloth.welded.mesh.triangles[triangle]);
    guides_.back().hits.emplace_back(hit).place =
        blend(gather(cloth.source.mesh.positions, vertices), hit.weights);
    return;
  }
}

void Sketch::undo() {
  if (guides_.empty()) return;
  guides_.back().hits.pop_back();
  is_open_ = !guides_.back().hits.empty();
  if (!is_open_) guides_.pop_back();
}

std::vector<std::vector<Vec3>> Sketch::lines(const std::vector<Vec3>& points,
                                             std::span<const Triangle> triangles) const {
  std::vector<std::vector<Vec3>> result;
  for (const Guide& guide : guides_) {
    result.emplace_back();
    for (const Hit& hit : guide.hits) {
      result.back().push_back(blend(gather(points, triangles[hit.triangle]), hit.weights));
    }
  }
  return result;
}

std::map<std::string, std::string> Sketch::obj_texts() const {
  std::map<std::string, std::string> texts;
  std::map<std::string, int> vertices;
  for (const Guide& guide : guides_) {
    if (guide.hits.size() < 2) continue;
    std::string line = "l";
    for (const Hit& hit : guide.hits) {
      texts[guide.cloth] +=
          fmt::format("v {:.9g} {:.9g} {:.9g}\n", hit.place.x, hit.place.y, hit.place.z);
      line += fmt::format(" {}", ++vertices[guide.cloth]);
    }
    texts[guide.cloth] += line + '\n';
  }
  return texts;
}

}  // namespace muslin
