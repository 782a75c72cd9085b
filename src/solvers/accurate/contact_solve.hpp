#pragma once

#include "solvers/accurate/newton.hpp"
#include "solvers/accurate/safe_path.hpp"
#include "solvers/accurate/time_step.hpp"

namespace muslin {

inline constexpr int most_newton_steps = 30;

struct SolveOutcome {
  bool arrived = false;  ///< The safe path has reached the iterate.
  bool converged = false;
  int iterations = 0;
};

/// Alternates Newton's steps with the search for contacts, for a time step that has been halved so
/// many times. The shortest step always arrives, if need be by letting cloth through.
SolveOutcome solve_with_contact(const Forcing& forcing, TimeStep& step, int halvings,
                                Newton& newton, SafePath& path);

}  // namespace muslin
