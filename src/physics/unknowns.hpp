#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "model/pose.hpp"

namespace muslin {

/// A change of pose is one vector, with this many unknowns for each vertex: its x, y and z, then
/// its director's turns toward each of its perpendiculars(), in radians. After the cloth's
/// vertices, a pose may have nodes of rigids, and then points of colliders that yield. They have no
/// directors.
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

/// Applies a fraction of a change.
Pose moved(Pose pose, std::span<const double> change, double fraction);

/// The largest angle, to first order, by which a change turns a director or an edge.
double largest_turn(const Pose& pose, std::span<const Triangle> triangles,
                    std::span<const double> change);

// Arithmetic on such vectors.

/// a + factor * b.
inline std::vector<double> add_scaled(std::vector<double> a, double factor,
                                      const std::vector<double>& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

inline std::vector<double> scaled(double factor, std::vector<double> a) {
  for (double& entry : a) entry *= factor;
  return a;
}

inline double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace muslin
