#include "physics/unknowns.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

Vec2 turn_part(std::span<const double> change, std::size_t vertex) {
  return {change[vertex_size * vertex + 3], change[vertex_size * vertex + 4]};
}

}  // namespace

Pose moved(Pose pose, std::span<const double> change, double fraction) {
  parallel_for(count(pose.positions), 4096, [&](int vertex) {
    pose.positions[vertex] += fraction * position_part(change, vertex);
    if (vertex >= count(pose.directors)) return;
    const Vec2 turn = fraction * turn_part(change, vertex);
    Vec3& director = pose.directors[vertex];
    const auto [first_axis, second_axis] = perpendiculars(director);
    director = normalized(director + turn.x * first_axis + turn.y * second_axis);
  });
  return pose;
}

double largest_turn(const Pose& pose, std::span<const Triangle> triangles,
                    std::span<const double> change) {
  double largest = 0;
  for (const Triangle& triangle : triangles) {
    for (int i = 0; i < 3; ++i) {
      const int from = triangle[i];
      const int to = triangle[next(i)];
      const Vec3 edge = pose.positions[to] - pose.positions[from];
      const Vec3 shift = position_part(change, to) - position_part(change, from);
      const Vec2 turn = turn_part(change, from);
      largest = std::max({largest, dot(shift, shift) / dot(edge, edge), dot(turn, turn)});
    }
  }
  return std::sqrt(largest);
}

}  // namespace muslin
