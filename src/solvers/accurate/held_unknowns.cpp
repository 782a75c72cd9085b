#include "solvers/accurate/held_unknowns.hpp"

#include <algorithm>

#include "geometry/motion.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// As the Hessian predicts it after a step. It is right at the held vertices only.
std::vector<double> gradient_after(const Mesh& mesh, const Derivatives& derivatives,
                                   std::span<const double> step, const std::vector<bool>& is_held) {
  std::vector<double> rest = derivatives.gradient;
  for (int index = 0; index < count(mesh.triangles); ++index) {
    const Triangle& triangle = mesh.triangles[index];
    if (std::ranges::none_of(triangle, [&](int vertex) -> bool { return is_held[vertex]; })) {
      continue;
    }
    const std::array unknowns = unknowns_of(triangle);
    auto value =
        derivatives.hessian.triangles.begin() + std::ptrdiff_t{element_hessian_size} * index;
    for (int row = 0; row < element_size; ++row) {
      for (int column = 0; column <= row; ++column, ++value) {
        rest[unknowns[row]] += *value * step[unknowns[column]];
        if (column < row) rest[unknowns[column]] += *value * step[unknowns[row]];
      }
    }
  }
  for (const auto& [vertices, weights, stiffness] : derivatives.hessian.couplings) {
    Vec3 stretch;
    for (int i = 0; i < 4; ++i) {
      if (vertices[i] >= 0) stretch += weights[i] * position_part(step, vertices[i]);
    }
    for (int i = 0; i < 4; ++i) {
      if (vertices[i] >= 0) add_to_position(rest, vertices[i], weights[i] * (stiffness * stretch));
    }
  }
  return rest;
}

}  // namespace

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

std::vector<Vec3> pulls_on(std::span<const Hold> holds, const Mesh& mesh, const Pose& end,
                           const Derivatives& derivatives, std::span<const double> step) {
  std::vector<Vec3> pulls(holds.size());
  if (step.empty() || holds.empty()) return pulls;
  std::vector<bool> is_held(end.positions.size());
  for (const Hold& hold : holds) is_held[hold.vertex] = true;
  const std::vector<double> rest = gradient_after(mesh, derivatives, step, is_held);
  for (int i = 0; i < count(holds); ++i) {
    const auto [vertex, target, stiffness] = holds[i];
    if (!holds[i].is_rigid()) {
      pulls[i] = stiffness * (end.positions[vertex] - target);
    } else if (is_held[vertex]) {
      pulls[i] = -1 * position_part(rest, vertex);
      is_held[vertex] = false;  // A second pin on it bears nothing.
    }
  }
  return pulls;
}

}  // namespace muslin
