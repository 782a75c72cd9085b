#include "cloth/model.hpp"

#include <algorithm>
#include <utility>

#include "geometry/triangle.hpp"

namespace muslin {

Model::Model(Mesh rest_mesh, const Fabric& fabric, std::span<const int> pinned_vertices)
    : mesh(std::move(rest_mesh)),
      shell(mesh, fabric),
      inertia(vertex_size * mesh.positions.size()),
      held(inertia.size()) {
  std::vector<bool> pinned(mesh.positions.size());
  for (const int vertex : pinned_vertices) pinned[vertex] = true;
  for (const Triangle& triangle : mesh.triangles) {
    const double area = norm(area_vector(gather(mesh.positions, triangle)));
    const double mass = fabric.weight * area / 3;
    // A turn of the director bulges the cloth around it, by a small part of the triangle's size.
    const double turning_inertia = mass * area / 30;
    const bool clamped = std::ranges::all_of(triangle, [&](int vertex) { return pinned[vertex]; });
    for (const int vertex : triangle) {
      for (int k = 0; k < vertex_size; ++k) {
        const bool is_position = k < 3;
        inertia[vertex_size * vertex + k] += is_position ? mass : turning_inertia;
        if (is_position ? pinned[vertex] : clamped) held[vertex_size * vertex + k] = true;
      }
    }
  }
}

double extent(const Mesh& mesh) {
  const std::vector<Vec3>& positions = mesh.positions;
  double farthest = 0;
  for (const Vec3 position : positions) {
    farthest = std::max(farthest, norm(position - positions[0]));
  }
  return farthest;
}

std::vector<double> weight_forces(const Model& model) {
  std::vector<double> forces(model.inertia.size());
  const auto [x, y, z] = model.gravity;
  const std::array<double, vertex_size> gravity{x, y, z, 0, 0};
  for (int unknown = 0; unknown < count(forces); ++unknown) {
    forces[unknown] = model.inertia[unknown] * gravity[unknown % vertex_size];
  }
  return forces;
}

}  // namespace muslin
