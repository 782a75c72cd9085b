#pragma once

#include "muslin/simulate.hpp"
#include "scene/scene.hpp"

namespace muslin {

/// Runs a scene that has been read, up to a frame. `inputs` is the fingerprint by which a
/// checkpoint is known to be of this run.
Simulation simulate_until(Scene scene, int last_frame, std::uint64_t inputs,
                          const std::filesystem::path& output, const SimulationSettings& settings);

}  // namespace muslin
