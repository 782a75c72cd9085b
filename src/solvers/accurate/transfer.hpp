#pragma once

#include "solvers/accurate/statics.hpp"

namespace muslin {

/// Carries a pose to another mesh of the same flat piece, matched by UVs. It follows the curved
/// surface that the directors describe. What the new model holds stays as at rest.
Pose transfer(const StaticModel& from, const Pose& pose, const StaticModel& to);

}  // namespace muslin
