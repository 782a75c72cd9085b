#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "scene/prepared_scene.hpp"
#include "simulation/simulator.hpp"

namespace muslin {

/// Joins the cloths into one model and untangles the start. Adds to the scene's warnings. Throws
/// Error if the solver could not hold that much cloth on this machine.
Model build_model(PreparedScene& scene, Solver solver);

/// With the scene's velocities and cuts, and settled if it asks for that. `poll` is called
/// meanwhile, and may throw to cancel.
State first_state(PreparedScene& scene, const Model& model, const SolverSettings& settings,
                  const std::function<void()>& poll = {});

inline SolverSettings solver_settings(const PreparedScene& scene,
                                      std::optional<Solver> solver = {}) {
  return {.solver = solver.value_or(scene.solver),
          .frame_time = 1 / scene.fps,
          .realtime = scene.realtime};
}

/// Those under which a scene plays by itself.
inline Controls own_controls(const PreparedScene& scene, std::uint64_t seed) {
  Controls controls{.air = scene.air};
  controls.air.seed = seed;
  return controls;
}

/// At the scene's start, or else from that snapshot.
Simulator simulator_for(PreparedScene& scene, const SolverSettings& settings,
                        std::optional<SimulatorSnapshot> start = std::nullopt,
                        const std::function<void()>& poll = {});

}  // namespace muslin
