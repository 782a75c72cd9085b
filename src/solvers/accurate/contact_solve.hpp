#pragma once

#include "solvers/accurate/dents.hpp"

namespace muslin {

inline constexpr int most_newton_steps = 12;

struct SolveOutcome {
  bool converged = false;
  int iterations = 0;
};

/// Alternates Newton's steps with the search for contacts. However that ends, nothing crosses at
/// the path's end.
SolveOutcome solve_with_contact(TimeStep& step, Newton& newton, const PairSearch& pairs,
                                SafePath& path, Dents& dents);

}  // namespace muslin
