#include "scene/placement_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/units.hpp"

namespace muslin {
namespace {

/// By a sample of its vertices, since each test of a mesh takes a pass over its triangles.
bool lies_inside(const Mesh& cloth, const PreparedScene::Collider& collider) {
  Mesh surface = collider.welded.mesh;
  const Box3 box = bounds(surface.positions);
  if (std::ranges::any_of(cloth.positions, [&](Vec3 point) { return distance(box, point) > 0; })) {
    return false;
  }
  orient_outward(surface);
  constexpr int samples = 64;
  for (int vertex = 0; vertex < count(cloth.positions);
       vertex += 1 + count(cloth.positions) / samples) {
    if (!is_inside(collider.shape, surface, cloth.positions[vertex])) return false;
  }
  return true;
}

bool lies_behind(Vec3 point, const PreparedScene::Collider& plane) {
  constexpr double slack = 5e-4;  // m. Cloth that starts on a plane is lifted off it.
  const Mesh& square = plane.welded.mesh;
  const Vec3 normal = normalized(area_vector(gather(square.positions, square.triangles[0])));
  return is_inside(plane.shape, square, point + slack * normal);
}

void warn_of_cloth(const PreparedScene::Cloth& cloth, PreparedScene& scene) {
  const std::string& name = cloth.source.name;
  const Box3 own = bounds(cloth.welded.mesh.positions);
  const double end = scene.last_frame / scene.fps;
  double nearest = INFINITY;
  for (const PreparedScene::Collider& collider : scene.colliders) {
    if (collider.shape.is<Plane>()) {
      if (!lies_behind(centre(own), collider)) continue;
      scene.warnings.push_back(
          fmt::format("'{}' starts behind the plane '{}'", name, collider.source.name));
      continue;
    }
    if (lies_inside(cloth.welded.mesh, collider)) {
      scene.warnings.push_back(fmt::format("'{}' starts inside '{}'", name, collider.source.name));
    }
    for (const double time : {0.0, end / 2, end}) {
      nearest = std::min(nearest, distance(bounds(collider.positions_at(time)), centre(own)));
    }
  }
  if (std::isinf(nearest) || nearest <= diagonal(own)) return;
  scene.warnings.push_back(fmt::format(
      "'{}' starts {} from the nearest body and may miss it; check the units and places of both",
      name, format_quantity(nearest, "m", 2)));
}

}  // namespace

void warn_of_placement(PreparedScene& scene) {
  for (const PreparedScene::Cloth& cloth : scene.cloths) warn_of_cloth(cloth, scene);
}

}  // namespace muslin
