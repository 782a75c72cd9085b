#pragma once

#include <span>

#include "solvers/realtime/hierarchy/hierarchy.hpp"

namespace muslin {

/// Adds what a run of nodes passes on of its forces to the slots of the next coarser level.
void restrict_forces(Run run, std::span<const Hierarchy::Link> links,
                     std::span<const Float3> forces, std::span<Float3> slots);

/// Replaces their forces by their accelerations, given those of the coarser level.
void prolong_accelerations(Run run, std::span<const Hierarchy::Link> links,
                           std::span<const Float3> coarser, std::span<Float3> values);

}  // namespace muslin
