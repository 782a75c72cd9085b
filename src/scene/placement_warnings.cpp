#include "scene/placement_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/units.hpp"
#include "geometry/enclosure.hpp"
#include "geometry/ray.hpp"

namespace muslin {
namespace {

/// Segments from the middle of each opening of a garment to its rim. A sheet, with its one border,
/// has none.
std::vector<std::array<Vec3, 2>> spokes_of_openings(Mesh mesh) {
  orient_outward(mesh);
  const Enclosure garment(mesh.triangles);
  double area = 0;
  for (const Triangle& own : mesh.triangles) area += norm(area_vector(gather(mesh.positions, own)));
  constexpr int most_openings = 16;
  // The borders of flat panels span all of their area.
  if (count(garment.holes) < 2 || count(garment.holes) > most_openings ||
      garment.open_area(mesh.positions) > 0.7 * area) {
    return {};
  }
  constexpr int spokes_per_opening = 16;
  std::vector<std::array<Vec3, 2>> spokes;
  for (const std::vector<int>& loop : garment.holes) {
    const std::vector<Vec3> rim = picked(mesh.positions, loop);
    const Vec3 middle = centre(bounds(rim));
    for (int i = 0; i < count(rim); i += 1 + count(rim) / spokes_per_opening) {
      spokes.push_back({middle, rim[i]});
    }
  }
  return spokes;
}

/// A body that stands beside a loose garment, if no body is in the garment or would catch it.
const PreparedScene::Collider* body_beside(const PreparedScene::Cloth& cloth,
                                           const PreparedScene& scene) {
  if (!cloth.pins.empty() || cloth.velocity != Vec3{} || scene.colliders.empty()) return nullptr;
  const auto spokes = spokes_of_openings(cloth.start);
  if (spokes.empty()) return nullptr;
  const Vec3 middle = centre(bounds(cloth.start.positions));
  const PreparedScene::Collider* beside = nullptr;
  for (const PreparedScene::Collider& collider : scene.colliders) {
    if (collider.shape.is<Plane>() || collider.rigid) continue;
    Mesh body = collider.welded.mesh;
    orient_outward(body);
    const auto meets = [&](Vec3 from, Vec3 to) {
      return first_hit(from, to, body.positions, body.triangles).has_value();
    };
    if (is_inside(collider.shape, body, spokes[0][0]) ||
        std::ranges::any_of(spokes, [&](const auto& own) { return meets(own[0], own[1]); })) {
      return nullptr;
    }
    if (std::ranges::none_of(body.positions,
                             [&](Vec3 point) { return dot(point - middle, scene.gravity) < 0; })) {
      continue;
    }
    if (meets(middle, middle + diagonal(bounds(body.positions)) * normalized(scene.gravity))) {
      return nullptr;
    }
    beside = &collider;
  }
  return beside;
}

void warn_of_cloth(const PreparedScene::Cloth& cloth, PreparedScene& scene) {
  const std::string& name = cloth.source.name;
  const Box3 own = bounds(cloth.start.positions);
  const double end = scene.last_frame / scene.fps;
  double nearest = INFINITY;
  for (const PreparedScene::Collider& collider : scene.colliders) {
    if (collider.shape.is<Plane>() || collider.rigid) continue;
    for (const double time : {0.0, end / 2, end}) {
      nearest = std::min(nearest, distance(bounds(collider.positions_at(time)), centre(own)));
    }
  }
  if (std::isfinite(nearest) && nearest > diagonal(own)) {
    scene.warnings.push_back(fmt::format(
        "'{}' starts {} from the nearest body and may miss it; check the units and places of both",
        name, format_quantity(nearest, "m", 2)));
  } else if (const PreparedScene::Collider* body = body_beside(cloth, scene)) {
    scene.warnings.push_back(fmt::format(
        "'{}' starts beside '{}', not on it, and nothing holds it; check the places of both", name,
        body->source.name));
  }
}

}  // namespace

void warn_of_placement(PreparedScene& scene) {
  for (const PreparedScene::Cloth& cloth : scene.cloths) warn_of_cloth(cloth, scene);
}

}  // namespace muslin
