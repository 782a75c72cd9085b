#pragma once

#include <functional>

#include "scene/prepared_scene.hpp"
#include "simulation/simulator.hpp"

namespace muslin {

/// Of the cloth and the bodies: the root of its mean square by mass, m/s.
double mean_speed(const Model& model, const State& state);

/// Lets the cloth of a first state come to rest for the scene's `settle`, while all else stands
/// still. The state keeps its time and its velocities. Warns if the cloth was still moving.
void settle(PreparedScene& scene, const Model& model, const SolverSettings& settings,
            const std::function<void()>& poll, State& state);

}  // namespace muslin
