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
  /// Keeps references to the surfaces and to the points from which the cloth moves.
  SmoothMover(const Surfaces& surfaces, const std::vector<Vec3>& start);

  /// The points after that displacement. The separations hold nearly, and give way where they
  /// contradict each other.
  std::vector<Vec3> moved(const std::vector<Separation>& separations);

  /// Least squares let a few edges take much of the strain. This reweights the triangles that a
  /// move strained most, so that the next spreads it. Returns whether that is worth another try.
  bool stiffen(const std::vector<Vec3>& points);

 private:
  struct Laplacian {
    std::vector<double> elements;  // As the factorisation takes them.
    std::vector<double> diagonal;  // By vertex.
    std::vector<double> areas;     // By vertex, m2.
  };

  void choose_region(const std::vector<Separation>& separations);
  [[nodiscard]] Laplacian laplacian() const;

  const Surfaces& surfaces_;
  const std::vector<Vec3>& start_;
  std::vector<double> stiffnesses_;  // By triangle.
  double length_ = 0;                // m
  std::vector<bool> is_free_;        // By vertex. Cloth far from every push stays where it is.
  std::vector<int> region_;          // The triangles with a free corner.
  EliminationTree tree_;
};

}  // namespace muslin
