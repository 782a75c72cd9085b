#pragma once

#include <memory>
#include <vector>

#include "model/tearing/torn_world.hpp"
#include "solvers/accurate/integrator.hpp"
#include "solvers/accurate/safe_path.hpp"

namespace muslin {

/// Moves a world's cloth through time, in implicit steps that it sizes itself.
class DynamicSolver {
 public:
  /// Keeps a reference to the world, and tears it.
  DynamicSolver(TornWorld& world, double frame_time);

  FrameReport advance_frame(State& state);

 private:
  struct Outcome {
    bool arrived = false;
    bool converged = false;
    int iterations = 0;
  };

  void hold_pins(const State& state, double end_time, double step);
  SafePath path_from(const State& state, const std::vector<Vec3>& points);
  static Outcome solve(Newton& newton, SafePath& path, const Integrator& integrator, double step,
                       int halvings);
  bool try_step(State& state, double end_time, double step, FrameReport& report);

  void tear(State& state);
  [[nodiscard]] bool overshoots_tear(const Pose& from, const Pose& to) const;
  [[nodiscard]] const World& world() const { return world_.now(); }

  TornWorld& world_;
  double frame_time_;
  std::optional<TrianglePairs> pairs_;
  std::vector<bool> held_;
  EliminationTree plan_;
  std::unique_ptr<LinearSystem> system_;
};

}  // namespace muslin
