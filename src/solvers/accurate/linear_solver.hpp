#pragma once

#include <span>
#include <vector>

#include "physics/derivatives.hpp"

namespace muslin {

/// Solves Newton's equations. Unknowns that are held come out as zero.
class LinearSolver {
 public:
  virtual ~LinearSolver() = default;

  /// Prepares for solves with a Hessian, which it may use up. The positions are a hint at which
  /// unknowns are neighbours. Returns false if the Hessian is not positive definite.
  [[nodiscard]] virtual bool set_matrix(Hessian& hessian, std::span<const Vec3> positions) = 0;

  [[nodiscard]] virtual std::vector<double> solve(std::vector<double> right_side) = 0;

  /// As a preconditioner would: in the least time, and good enough for a small correction.
  [[nodiscard]] virtual std::vector<double> solve_roughly(std::span<const double> right_side) = 0;
};

}  // namespace muslin
