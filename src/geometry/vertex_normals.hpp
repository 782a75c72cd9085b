#pragma once

#include <span>
#include <vector>

#include "geometry/triangle.hpp"

namespace muslin {

/// The mean of the normals of each point's triangles, by area. It is zero where they cancel, or
/// where there are none.
inline std::vector<Vec3> vertex_normals(const std::vector<Vec3>& points,
                                        std::span<const Triangle> triangles) {
  std::vector<Vec3> normals(points.size());
  for (const Triangle& triangle : triangles) {
    const Vec3 area = area_vector(gather(points, triangle));
    for (const int point : triangle) normals[point] += area;
  }
  for (Vec3& normal : normals) {
    if (norm(normal) > 0) normal = normalized(normal);
  }
  return normals;
}

}  // namespace muslin
