#pragma once

#include "geometry/ripper.hpp"
#include "model/tearing/tear_loads.hpp"

namespace muslin {

/// Runs the tears that the loads call for. The ripper starts from the
/// model's mesh. Returns how many of them are new.
int run_cracks(const Model& model, const Pose& pose, const TearLoads& loads, Ripper& ripper);

}  // namespace muslin
