#include "model/model.hpp"

#include <algorithm>
#include <utility>

#include "geometry/triangle.hpp"

namespace muslin {

namespace {

std::vector<double> inertia_of(const Mesh& mesh, const Cut& cut) {
  std::vector<double> inertia(vertex_size * mesh.positions.size());
  for (int triangle = 0; triangle < count(mesh.triangles); ++triangle) {
    const double area = norm(area_vector(gather(mesh.positions, mesh.triangles[triangle])));
    const double share = cut.fabrics[cut.patches[triangle].fabric].weight * area / 3;
    // A turn of the director bulges the cloth around it, by a small part of the triangle's size.
    const double turning_inertia = share * area / 30;
    for (const int vertex : mesh.triangles[triangle]) {
      for (int k = 0; k < vertex_size; ++k) {
        inertia[vertex_size * vertex + k] += k < 3 ? share : turning_inertia;
      }
    }
  }
  return inertia;
}

}  // namespace

Model::Model(Mesh rest_mesh, Cut own_cut, std::span<const int> pinned_vertices)
    : mesh(std::move(rest_mesh)),
      cut(std::move(own_cut)),
      shell(mesh, cut),
      inertia(inertia_of(mesh, cut)),
      held(held_unknowns(mesh, pinned_vertices)) {}

void Model::reconnect(Mesh ripped) {
  mesh = std::move(ripped);
  shell.reconnect(mesh.triangles);
  inertia = inertia_of(mesh, cut);
  held.assign(inertia.size(), false);
  for (Chamber& chamber : chambers) {
    const std::size_t vertices = chamber.enclosure.vertices.size();
    chamber.enclose(mesh.triangles);
    chamber.torn = chamber.torn || chamber.enclosure.vertices.size() > vertices;
  }
}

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

double extent(const Mesh& mesh) {
  const std::vector<Vec3>& positions = mesh.positions;
  double farthest = 0;
  for (const Vec3 position : positions) {
    farthest = std::max(farthest, norm(position - positions[0]));
  }
  return farthest;
}

}  // namespace muslin
