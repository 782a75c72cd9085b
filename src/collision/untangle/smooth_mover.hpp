#pragma once

#include <vector>

#include "collision/untangle/separation.hpp"
#include "linalg/cholesky.hpp"

namespace muslin {

/// Finds the smallest and smoothest displacement u of the cloth under which separations hold: the
/// one that minimises the integral of |grad u|^2 + |u|^2 / length^2. A push fades over that length.
///
/// The alternating direction method of multipliers (Boyd et al. 2011) splits this quadratic
/// programme into a projection onto the separations and a screened Laplacian, which is one scalar
/// matrix for all three coordinates.
class SmoothMover {
 public:
  /// Keeps a reference to the surfaces.
  explicit SmoothMover(const Surfaces& surfaces);

  /// Returns the points after that displacement. The separations hold nearly, and give way where
  /// they contradict each other.
  std::vector<Vec3> moved(const std::vector<Vec3>& start,
                          const std::vector<Separation>& separations);

 private:
  std::vector<Vec3> solve(const std::vector<Vec3>& forces);

  const Surfaces& surfaces_;
  std::vector<double> laplacian_;  // By triangle, as the factorisation takes it.
  std::vector<double> diagonal_;   // Of the Laplacian.
  std::vector<double> areas_;      // By vertex, m2.
  EliminationTree tree_;
  Cholesky<double> factor_;
};

}  // namespace muslin
