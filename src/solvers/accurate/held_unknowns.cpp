#include "solvers/accurate/held_unknowns.hpp"

#include <algorithm>

#include "geometry/motion.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

std::vector<bool> held_unknowns(const Mesh& mesh, std::span<const int> pinned_vertices) {
  std::vector<bool> held(vertex_size * mesh.positions.size());
  const auto first_of = [&](int vertex) { return held.begin() + vertex_size * vertex; };
  for (const int vertex : pinned_vertices) std::fill_n(first_of(vertex), 3, true);
  for (const Triangle& triangle : mesh.triangles) {
    if (!std::ranges::all_of(triangle, [&](int vertex) -> bool { return *first_of(vertex); })) {
      continue;
    }
    for (const int vertex : triangle) std::fill_n(first_of(vertex), vertex_size, true);
  }
  return held;
}

Pose pinned_pose(const Mesh& mesh, const Pose& start, Pose pose, const std::vector<bool>& held,
                 std::span<const Hold> holds) {
  for (const Hold& hold : holds) {
    if (hold.is_rigid()) pose.positions[hold.vertex] = hold.target;
  }
  for (const Triangle& triangle : mesh.triangles) {
    if (!std::ranges::all_of(triangle, [&](int vertex) { return held[vertex_size * vertex]; })) {
      continue;
    }
    const Mat3 before = frame_of(gather(start.positions, triangle));
    const Mat3 after = frame_of(gather(pose.positions, triangle));
    for (const int vertex : triangle) {
      pose.directors[vertex] = normalized(from_frame(after, before * start.directors[vertex]));
    }
  }
  return pose;
}

}  // namespace muslin
