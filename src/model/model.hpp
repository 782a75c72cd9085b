#pragma once

#include <span>
#include <vector>

#include "model/gas.hpp"
#include "muslin/fabric.hpp"
#include "muslin/mesh.hpp"
#include "physics/shell/shell.hpp"

namespace muslin {

/// What does not change while a cloth moves.
struct Model {
  Model(Mesh rest_mesh, Cut own_cut, std::span<const int> pinned_vertices);
  Model(const Mesh& rest_mesh, const Fabric& fabric, std::span<const int> pinned_vertices)
      : Model(rest_mesh, whole_cut(rest_mesh, fabric), pinned_vertices) {}

  [[nodiscard]] double mass(int vertex) const { return inertia[vertex_size * vertex]; }

  /// Takes a ripped mesh with the same triangles at rest, and no pins.
  void reconnect(Mesh ripped);

  Mesh mesh;  ///< At rest.
  Cut cut;
  Shell shell;
  std::vector<double> inertia;  ///< By unknown: kg for a vertex's, kg*m2 for a director's.
  std::vector<bool> held;       ///< By unknown.
  Vec3 gravity{0, -standard_gravity, 0};
  std::vector<Chamber> chambers;
};

/// Pinned vertices stay where a pose has them. A triangle with three of them is clamped: its
/// directors are held too.
std::vector<bool> held_unknowns(const Mesh& mesh, std::span<const int> pinned_vertices);

/// The largest distance between the first vertex and another.
double extent(const Mesh& mesh);

}  // namespace muslin
