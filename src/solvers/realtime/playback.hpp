#pragma once

#include <vector>

#include "collision/forces.hpp"
#include "model/tearing/torn_world.hpp"
#include "solvers/realtime/solver.hpp"

namespace muslin {

/// Appends a hold for each vertex of the world's pins that hold in a frame, given the colliders'
/// points at its end.
void add_holds(const World& world, double end_time, double duration,
               const std::vector<Vec3>& colliders, std::vector<Hold>& holds);

std::vector<Hold> first_holds(const World& world, double duration);

/// Tears what the solver has overloaded. If anything tore, it returns
/// true, and the state is up to date for a new solver.
bool tear(const RealtimeSolver& solver, TornWorld& world, State& state);

/// Plays a world's pins and colliders to the realtime solver.
class Playback {
 public:
  /// Goes on from the state. Keeps a reference to the world, and tears it.
  Playback(TornWorld& world, double frame_time, const RealtimeSettings& settings,
           const State& state);

  /// Counts the frame in the state; the rest of that is brought up to date by the solver's save().
  /// `forces`, if given, become the means over the last 60th of a second.
  FrameReport advance_frame(State& state, ContactForces* forces = nullptr);

  [[nodiscard]] const RealtimeSolver& solver() const { return *solver_; }

 private:
  void start(const State& state, double time);

  TornWorld& world_;
  RealtimeSettings settings_;
  double frame_time_;
  int parts_;  // Of a frame.
  std::optional<RealtimeSolver> solver_;
  std::vector<Hold> holds_;
};

}  // namespace muslin
