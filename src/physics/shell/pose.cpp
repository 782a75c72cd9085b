#include "physics/shell/pose.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

Vec2 turn_part(std::span<const double> change, std::size_t vertex) {
  return {change[vertex_size * vertex + 3], change[vertex_size * vertex + 4]};
}

}  // namespace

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

Pose moved(Pose pose, std::span<const double> change, double fraction) {
  for (int vertex = 0; vertex < count(pose.positions); ++vertex) {
    pose.positions[vertex] += fraction * position_part(change, vertex);
    const Vec2 turn = fraction * turn_part(change, vertex);
    Vec3& director = pose.directors[vertex];
    const auto [first_axis, second_axis] = perpendiculars(director);
    director = normalized(director + turn.x * first_axis + turn.y * second_axis);
  }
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
