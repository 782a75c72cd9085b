#include "jobs/report/still.hpp"

#include <algorithm>

#include "simulation/inspection/strain.hpp"

namespace muslin {
namespace {

/// A floor, a wall or a prop far away would leave the cloth a speck in its picture.
std::vector<Vec3> subject_of(const Surfaces& surfaces, std::span<const Vec3> points) {
  constexpr double largest_wearer = 3;  // Over the cloth's size. A shirt is a third of a person.
  std::vector<Vec3> subject(points.begin(), points.begin() + surfaces.cloth_points);
  const Box3 cloth = bounds(subject);
  points = points.subspan(subject.size());
  for (int collider = 0; collider < surfaces.colliders(); ++collider) {
    const std::span<const Vec3> own = points.first(surfaces.collider_points(collider).size());
    points = points.subspan(own.size());
    if (overlap(bounds(own), cloth) && diagonal(bounds(own)) < largest_wearer * diagonal(cloth)) {
      subject.insert(subject.end(), own.begin(), own.end());
    }
  }
  return subject;
}

}  // namespace

Still::Still(const Model& model, const std::vector<Vec3>& points)
    : mesh{.positions = points, .triangles = model.surfaces.mesh.triangles},
      body_of(model.surfaces.body_of),
      strains(vertex_strains(model, points)),
      crossings(Inspector(model).crossings(points)),
      up(norm(model.gravity) > 0 ? -1 * normalized(model.gravity) : Vec3{0, 1, 0}),
      subject(subject_of(model.surfaces, points)) {}

}  // namespace muslin
