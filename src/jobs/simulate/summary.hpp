#pragma once

#include <string>

#include "formats/checkpoint/checkpoint.hpp"
#include "jobs/simulate/playback.hpp"
#include "muslin/simulate.hpp"

namespace muslin {

/// Adds what happened in a finished run to its result.
void summarise(const PreparedScene& scene, Simulator& simulator, const Checkpoint& run,
               Simulation& result);

/// The same as an HTML page, with pictures of the frames that were written.
std::string report_page(const PreparedScene& scene, Solver solver, const Checkpoint& run,
                        const Playback& playback, const Simulation& result);

}  // namespace muslin
