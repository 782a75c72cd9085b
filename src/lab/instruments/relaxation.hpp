#pragma once

#include "solvers/accurate/statics.hpp"

namespace muslin {

/// Finds the rest of a clamped specimen from that pose, in the steps of an ordinary realtime scene.
/// Returns whether it came to rest. The overhang sets the scale of time.
bool relax_to_rest(const StaticModel& specimen, const Surfaces& surfaces, double overhang,
                   Pose& pose);

/// The model's mesh alone, as cloth that passes through itself.
Surfaces without_contact(const Model& model);

}  // namespace muslin
