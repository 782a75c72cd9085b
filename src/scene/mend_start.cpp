#include "scene/mend_start.hpp"

#include <fmt/core.h>

#include "base/describe.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "collision/untangle.hpp"
#include "geometry/twins.hpp"

namespace muslin {
namespace {

/// A move of about a gap only opens that gap, and is not worth a warning.
void warn_of_move(const Surfaces& surfaces, const std::vector<Vec3>& points, int cloth,
                  PreparedScene& scene) {
  const auto shift = [&](int point) {
    return norm(points[point] - surfaces.mesh.positions[point]);
  };
  std::vector<int> moved;
  bool is_far = false;
  for (int point = 0; point < surfaces.cloth_points; ++point) {
    if (surfaces.body_of[point] != cloth) continue;
    const double gaps = shift(point) / surfaces.materials[point].gap;
    if (gaps > 0.1) moved.push_back(point);
    is_far = is_far || gaps > 1.5;
  }
  if (!is_far) return;
  const int farthest = std::ranges::max(moved, {}, shift);
  scene.warnings.push_back(fmt::format(
      "'{}' was on the wrong side of something at the start; {} of its vertices moved, by up to {} "
      "near {}",
      scene.cloths[cloth].source.name, moved.size(), format_quantity(shift(farthest), "mm", 2),
      describe(points[farthest])));
}

}  // namespace

void mend_start(PreparedScene& scene, Surfaces& surfaces) {
  std::vector<Vec3> points = surfaces.mesh.positions;
  UntangleSettings settings{.gravity = scene.gravity};
  int point = 0;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    settings.layers.push_back(cloth.layer);
    for (const Vec3 shift : layer_shifts(cloth.start)) {
      points[point] += surfaces.materials[point].gap * shift;
      ++point;
    }
  }
  const UntangleReport report = untangle(surfaces, points, settings);

  for (const auto [cloth, index] : report.contained) {
    const PreparedScene::Collider& collider = scene.colliders[index];
    scene.warnings.push_back(fmt::format("'{}' starts {} '{}'", scene.cloths[cloth].source.name,
                                         collider.shape.is<Plane>() ? "behind the plane" : "inside",
                                         collider.source.name));
  }
  for (int cloth = 0; cloth < surfaces.cloths; ++cloth) {
    warn_of_move(surfaces, points, cloth, scene);
  }
  if (!report.crossings.empty()) {
    const auto& [cloth, place] = report.crossings[0];
    scene.warnings.push_back(
        fmt::format("{} at the start could not be undone; one is in '{}' near {}",
                    counted(count(report.crossings), "crossing"), scene.cloths[cloth].source.name,
                    describe(place)));
  }
  surfaces.mesh.positions = std::move(points);
}

}  // namespace muslin
