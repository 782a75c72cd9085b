#include "solvers/realtime/playback.hpp"

#include <algorithm>

namespace muslin {

void add_holds(const World& world, double end_time, double duration,
               const std::vector<Vec3>& colliders, std::vector<Hold>& holds) {
  for (const Pin& pin : world.pins) {
    for (int i = 0; i < count(pin.vertices) && pin.holds(end_time, duration); ++i) {
      holds.push_back({pin.vertices[i], pin_target(world, pin, i, end_time, colliders),
                       pin.stiffness.value_or(INFINITY)});
    }
  }
}

std::vector<Hold> first_holds(const World& world, double duration) {
  std::vector<Hold> holds;
  add_holds(world, duration, duration, world.collider_points(0), holds);
  return holds;
}

bool tear(const RealtimeSolver& solver, TornWorld& world, State& state) {
  if (!world.can_tear()) return false;
  const Model& model = world.now().model;
  std::ranges::transform(solver.positions(), state.pose.positions.begin(), widened);
  const TearLoads loads(model, state.pose, solver.stepper().hierarchy().strain_trust());
  if (!(loads.highest() >= 1)) return false;
  solver.save(state);
  if (!world.tear(loads, state)) return false;
  state.frictions.clear();
  return true;
}

Playback::Playback(TornWorld& world, double frame_time, const RealtimeSettings& settings,
                   const State& state)
    : world_(world), settings_(settings), frame_time_(frame_time), parts_(drives_in(frame_time)) {
  start(state, state.frame * frame_time);
}

void Playback::start(const State& state, double time) {
  const World& world = world_.now();
  const double duration = frame_time_ / parts_;
  const std::vector<Vec3> colliders = world.collider_points(time);
  solver_.emplace(world.model, world.surfaces, settings_, first_holds(world, duration));
  if (time > 0) {  // The state's frictions are those of the last hierarchy.
    holds_.clear();
    add_holds(world, time, duration, colliders, holds_);
    solver_->prepare(holds_);
  }
  solver_->load(state, colliders);
}

FrameReport Playback::advance_frame(State& state, ContactForces* forces) {
  FrameReport report;
  const double duration = frame_time_ / parts_;
  for (int part = 1; part <= parts_; ++part) {
    const World& world = world_.now();
    const double end_time = (state.frame + 1.0 * part / parts_) * frame_time_;
    const std::vector<Vec3> colliders = world.collider_points(end_time);
    holds_.clear();
    add_holds(world, end_time, duration, colliders, holds_);
    const int steps = report.steps;
    std::vector<Vec3> by_point(forces == nullptr ? 0 : world.surfaces.mesh.positions.size());
    report = solver_->advance({.time = end_time - duration,
                               .duration = duration,
                               .holds = holds_,
                               .colliders = colliders,
                               .air = world.air,
                               .contact_forces = by_point});
    if (forces != nullptr) *forces = {world.surfaces, by_point};
    report.steps += steps;
    if (tear(*solver_, world_, state)) start(state, end_time);
  }
  ++state.frame;
  return report;
}

}  // namespace muslin
