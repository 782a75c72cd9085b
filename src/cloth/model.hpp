#pragma once

#include <span>
#include <vector>

#include "muslin/fabric.hpp"
#include "muslin/mesh.hpp"
#include "shell/shell.hpp"

namespace muslin {

/// What does not change while a cloth moves.
struct Model {
  /// Pinned vertices stay where a pose has them. A triangle with three of them is clamped: its
  /// directors are held too.
  Model(Mesh rest_mesh, const Fabric& fabric, std::span<const int> pinned_vertices);

  Mesh mesh;  ///< At rest.
  Shell shell;
  std::vector<double> inertia;  ///< By unknown: kg for a vertex's, kg*m2 for a director's.
  std::vector<bool> held;       ///< By unknown.
  Vec3 gravity{0, -standard_gravity, 0};
};

/// The largest distance between the first vertex and another.
double extent(const Mesh& mesh);

/// The work that gravity does over a change of pose is the change's product with this.
std::vector<double> weight_forces(const Model& model);

}  // namespace muslin
