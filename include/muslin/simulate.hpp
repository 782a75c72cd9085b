#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "muslin/progress.hpp"
#include "muslin/solver.hpp"

namespace muslin {

struct Scene;  // In muslin/scene.hpp.

struct SimulationSettings {
  bool resume = false;     ///< Refuses to start afresh where the output has a checkpoint.
  bool colliders = false;  ///< Writes the colliders' frames too.
  std::uint64_t seed = 0;
  std::optional<Solver> solver;  ///< In place of the scene's.
  Progress progress;  ///< Told after each frame. If it throws, the frames so far are kept.
};

struct Simulation {
  /// A closed piece with gas in it, by frame.
  struct Chamber {
    std::vector<double> volume;    ///< m3
    std::vector<double> pressure;  ///< Above the ambient, Pa.
  };
  int frames = 0;           ///< With the start.
  double step_seconds = 0;  ///< Of this run's stepping alone.
  int pieces = 0;           ///< Of cloth, at the end.
  int tears = 0;            ///< That started in whole cloth.
  std::vector<Chamber> chambers;
  bool converged = false;
  std::vector<std::string> warnings;
  /// The first frame that an interrupted run had not made; 0 for a fresh run.
  int resumed_from = 0;
};

/// Runs a scene or its file. The output is a folder for OBJ frames, or a .pc2, .mdd, .glb or .usda
/// file. An interrupted run of the same inputs to that output goes on.
Simulation simulate(const std::filesystem::path& scene, const std::filesystem::path& output,
                    const SimulationSettings& settings = {});
Simulation simulate(const Scene& scene, const std::filesystem::path& output,
                    const SimulationSettings& settings = {});

}  // namespace muslin
