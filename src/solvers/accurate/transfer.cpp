#include "solvers/accurate/transfer.hpp"

#include "geometry/locator.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

struct SurfacePoint {
  Vec3 position;
  Vec3 normal;
};

/// A point of the patch whose edges are the cubics that the directors describe.
SurfacePoint on_curved_triangle(const std::array<Vec3, 3>& corners,
                                const std::array<Vec3, 3>& directors,
                                const std::array<double, 3>& weights) {
  SurfacePoint point;
  for (int i = 0; i < 3; ++i) {
    point.position += weights[i] * corners[i];
    point.normal += weights[i] * directors[i];
    for (const int j : {next(i), previous(i)}) {
      const Vec3 edge = corners[j] - corners[i];
      const double lean = dot(directors[i], edge);
      const double both = weights[i] * weights[j];
      point.position += -both * (weights[i] + weights[3 - i - j] / 2) * lean * directors[i];
      point.normal += -3 * both * lean / dot(edge, edge) * edge;
    }
  }
  point.normal = normalized(point.normal);
  return point;
}

}  // namespace

Pose transfer(const StaticModel& from, const Pose& pose, const StaticModel& to) {
  const UvLocator locator(from.mesh);
  Pose result = pose_of(to.mesh);
  for (std::size_t vertex = 0; vertex < to.mesh.uvs.size(); ++vertex) {
    const UvLocator::Place place = locator.locate(to.mesh.uvs[vertex]);
    const Triangle& triangle = from.mesh.triangles[place.triangle];
    const SurfacePoint point = on_curved_triangle(gather(pose.positions, triangle),
                                                  gather(pose.directors, triangle), place.weights);
    if (!to.held[vertex_size * vertex]) result.positions[vertex] = point.position;
    if (!to.held[vertex_size * vertex + 3]) result.directors[vertex] = point.normal;
  }
  return result;
}

}  // namespace muslin
