#include "jobs/report/still.hpp"

#include <algorithm>

#include "simulation/inspection/strain.hpp"

namespace muslin {
namespace {

std::vector<bool> scenery_of(const Surfaces& surfaces, std::span<const Vec3> points) {
  constexpr double largest_wearer = 3;  // Over the cloth's size. A shirt is a third of a person.
  std::vector<bool> is_scenery(surfaces.cloth_points);
  const Box3 cloth = bounds(points.first(surfaces.cloth_points));
  for (int collider = 0; collider < surfaces.colliders(); ++collider) {
    const std::size_t size = surfaces.collider_points(collider).size();
    const Box3 box = bounds(points.subspan(is_scenery.size(), size));
    const bool wears = overlap(box, cloth) && diagonal(box) < largest_wearer * diagonal(cloth);
    is_scenery.insert(is_scenery.end(), size, !wears);
  }
  return is_scenery;
}

}  // namespace

Still::Still(const Model& model, const std::vector<Vec3>& points)
    : mesh{.positions = points, .triangles = model.surfaces.mesh.triangles},
      body_of(model.surfaces.body_of),
      strains(vertex_strains(model, points)),
      crossings(Inspector(model).crossings(points)),
      up(norm(model.gravity) > 0 ? -1 * normalized(model.gravity) : Vec3{0, 1, 0}),
      is_scenery(scenery_of(model.surfaces, points)) {}

Still Still::without_colliders() const {
  Still bare = *this;
  bare.mesh.positions.resize(strains.size());
  std::erase_if(bare.mesh.triangles, [&](const Triangle& own) { return !is_cloth(own[0]); });
  return bare;
}

}  // namespace muslin
