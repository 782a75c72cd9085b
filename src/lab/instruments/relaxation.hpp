#pragma once

#include <vector>

#include "solvers/accurate/statics.hpp"

namespace muslin {

/// Finds the rest of a clamped specimen in the realtime solver, from these positions, by dynamic
/// relaxation. Returns whether it came to rest with all its rigidity. The overhang sets the scale
/// of time.
bool relax_to_rest(const StaticModel& specimen, const Surfaces& surfaces, double overhang,
                   std::vector<Vec3>& positions);

/// The model's mesh alone, as cloth that passes through itself.
Surfaces without_contact(const Model& model);

}  // namespace muslin
