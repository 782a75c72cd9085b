#include "solvers/realtime/layout.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "geometry/spatial_order.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

Layout::Layout(const Model& model, const Rips& rips) {
  const int size = model.vertices() - count(rips.copies);
  std::map<int, std::vector<int>> cloths;
  for (int vertex = 0; vertex < size; ++vertex) {
    cloths[model.surfaces.body_of[vertex]].push_back(vertex);
  }
  for (const auto& [body, own] : cloths) {
    for (const int index : spatial_order(picked(model.mesh.positions, own))) {
      vertices.push_back(own[index]);
    }
  }
  particles = inverse_of(vertices);
  whole.positions = picked(model.mesh.positions, vertices);
  for (Triangle triangle : model.mesh.triangles) {
    for (int& corner : triangle) corner = particles[rips.ancestor(corner, size)];
    whole.triangles.push_back(triangle);
  }
  follow(model, rips);
}

void Layout::follow(const Model& model, const Rips& rips) {
  for (int copy = count(vertices); copy < model.vertices(); ++copy) {
    vertices.push_back(copy);
    particles.push_back(copy);
    originals.push_back(particles[rips.ancestor(copy, count(whole.positions))]);
  }
  triangles.clear();
  for (const Triangle& own : model.mesh.triangles) triangles.push_back(gather(particles, own));
}

Surfaces Layout::surfaces_of(const Model& model) const {
  Surfaces surfaces = model.surfaces;
  for (int i = 0; i < count(vertices); ++i) {
    surfaces.mesh.positions[i] = model.surfaces.mesh.positions[vertices[i]];
    surfaces.materials[i] = model.surfaces.materials[vertices[i]];
    surfaces.body_of[i] = model.surfaces.body_of[vertices[i]];
  }
  std::ranges::copy(triangles, surfaces.mesh.triangles.begin());
  return surfaces;
}

std::vector<int> Layout::triangle_order() const {
  std::vector<int> order(triangles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](int triangle) { return std::ranges::min(whole.triangles[triangle]); });
  return order;
}

}  // namespace muslin
