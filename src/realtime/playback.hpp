#pragma once

#include <vector>

#include "realtime/solver.hpp"

namespace muslin {

/// Appends a hold for each vertex of the world's pins that hold in a frame, given the colliders'
/// points at its end.
void add_holds(const World& world, double end_time, double duration,
               const std::vector<Vec3>& colliders, std::vector<Hold>& holds);

std::vector<Hold> first_holds(const World& world, double duration);

/// Plays a world's pins and colliders to the realtime solver.
class Playback {
 public:
  /// Goes on from the state. Keeps a reference to the world.
  Playback(const World& world, double frame_time, const RealtimeSettings& settings,
           const State& state);

  /// Counts the frame in the state; the rest of that is brought up to date by the solver's save().
  FrameReport advance_frame(State& state);

  [[nodiscard]] const RealtimeSolver& solver() const { return solver_; }

 private:
  const World& world_;
  double frame_time_;
  int parts_;  // Of a frame.
  RealtimeSolver solver_;
  std::vector<Hold> holds_;
};

}  // namespace muslin
