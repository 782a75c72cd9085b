#pragma once

#include <span>
#include <vector>

#include "physics/derivatives.hpp"

namespace muslin {

/// Solves Newton's equations. Unknowns that are held come out as zero.
class LinearSolver {
 public:
  virtual ~LinearSolver() = default;

  /// Prepares for solves with a Hessian, which it may use up. Returns false if that is not positive
  /// definite.
  [[nodiscard]] virtual bool set_matrix(Hessian& hessian) = 0;

  [[nodiscard]] virtual std::vector<double> solve(std::span<const double> right_side) = 0;
};

}  // namespace muslin
