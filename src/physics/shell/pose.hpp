#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/math.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// The shape of a shell. A director is the smooth surface's unit normal at a vertex.
struct Pose {
  std::vector<Vec3> positions;
  std::vector<Vec3> directors;
};

/// A change of pose is one vector, with this many unknowns for each vertex: its x, y and z, then
/// its director's turns toward each of its perpendiculars(), in radians.
inline constexpr int vertex_size = 5;

inline Vec3 position_part(std::span<const double> vector, std::size_t vertex) {
  const std::size_t first = vertex_size * vertex;
  return {vector[first], vector[first + 1], vector[first + 2]};
}

inline void add_to_position(std::span<double> vector, std::size_t vertex, Vec3 value) {
  const std::size_t first = vertex_size * vertex;
  vector[first] += value.x;
  vector[first + 1] += value.y;
  vector[first + 2] += value.z;
}

/// A mesh as it lies, with each director among the normals of its triangles.
Pose pose_of(const Mesh& mesh);

/// Applies a fraction of a change.
Pose moved(Pose pose, std::span<const double> change, double fraction);

/// The largest angle, to first order, by which a change turns a director or an edge.
double largest_turn(const Pose& pose, std::span<const Triangle> triangles,
                    std::span<const double> change);

}  // namespace muslin
