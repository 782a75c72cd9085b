#pragma once

#include <cstdint>
#include <optional>

#include "scene/prepared_scene.hpp"
#include "simulation/simulator.hpp"

namespace muslin {

/// Joins the cloths into one model and untangles the start. Adds to the scene's warnings. Throws
/// Error if the solver could not hold that much cloth on this machine.
Model build_model(PreparedScene& scene, Solver solver);

/// With the scene's velocities and cuts.
State first_state(const PreparedScene& scene, const Model& model);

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
                        std::optional<SimulatorSnapshot> start = std::nullopt);

}  // namespace muslin
