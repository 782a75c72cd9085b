#include "model/pose.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {
Pose pose_of(const Mesh& mesh) {
  Pose pose{.positions = mesh.positions, .directors = std::vector<Vec3>(mesh.positions.size())};
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 normal = normalized(area_vector(gather(mesh.positions, triangle)));
    for (const int vertex : triangle) {
      Vec3& sum = pose.directors[vertex];
      sum += (dot(sum, normal) < 0 ? -1 : 1) * normal;  // Opposite windings must not cancel.
    }
  }
  for (Vec3& sum : pose.directors) sum = norm(sum) > 0 ? normalized(sum) : Vec3{0, 1, 0};
  return pose;
}

}  // namespace muslin
