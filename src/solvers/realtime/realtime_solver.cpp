#include "solvers/realtime/realtime_solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>

namespace muslin {

RealtimeSolver::RealtimeSolver(const Forcing& forcing, const State& state, std::string_view memory,
                               const SolverSettings& settings)
    : settings_(settings) {
  // A carrier would be too coarse for a cut.
  if (!state.rips.copies.empty()) settings_.realtime.full_detail = true;
  start(forcing, state.time, state,
        memory.empty() ? RealtimeMemory() : from_bytes<RealtimeMemory>(memory));
}

void RealtimeSolver::start(const Forcing& forcing, double time, const State& state,
                           const RealtimeMemory& memory) {
  const double duration = forcing.frame.length / drives_in(forcing.frame.length);
  forcing.colliders_at(time, colliders_);
  // The carrier is made for the first holds, so that it is the same wherever a run goes on.
  forcing.holds_at(duration, duration, colliders_, holds_);
  stepper_.emplace(forcing.model, settings_, holds_);
  if (time > 0) {  // The memory is that of the hierarchy for the last holds.
    forcing.holds_at(time, duration, colliders_, holds_);
    stepper_->prepare(holds_);
  }
  stepper_->load(state, memory, colliders_);
}

/// Cloth that starts at another size than it has at rest holds enough energy to crumple itself. An
/// implicit step damps that away. Here dynamic relaxation does, while time stands still: motions
/// faster than sqrt(drag_rate / seconds), about a radian in a frame, come to rest.
void RealtimeSolver::relax_prestrain(const Forcing& forcing, const State& start) {
  constexpr double drag_rate = 4000;  // 1/s
  constexpr double seconds = 1;
  const int drives = drives_in(seconds);
  forcing.colliders_at(0, colliders_);
  forcing.holds_at(0, seconds / drives, colliders_, holds_);
  State relaxed = start;
  for (int drive = 0; drive < drives; ++drive) {
    stepper_->advance({.duration = seconds / drives,
                       .holds = holds_,
                       .colliders = colliders_,
                       .drag_rate = drag_rate});
    // Without its memory, friction between yarns cannot leave a set from a load that never was.
    stepper_->update(relaxed);
    stepper_->load(relaxed, {}, colliders_);
  }
  relaxed.velocities = start.velocities;
  stepper_->load(relaxed, {}, colliders_);
}

double RealtimeSolver::step(const Forcing& forcing, double done, State& state,
                            FrameReport& report) {
  if (state.frame == 0 && done == 0 && !forcing.model.starts_settled &&
      forcing.model.cut.is_prestrained()) {
    relax_prestrain(forcing, state);
  }
  const int parts = drives_in(forcing.frame.length);
  const double reached = (std::round(done * parts) + 1) / parts;
  const double duration = forcing.frame.length / parts;
  const double end_time = forcing.frame.time_at(reached);
  forcing.colliders_at(end_time, colliders_);
  forcing.holds_at(end_time, duration, colliders_, holds_);

  const Surfaces& surfaces = forcing.model.surfaces;
  std::vector<Vec3> forces(settings_.measures_forces ? surfaces.mesh.positions.size() : 0);
  const int earlier_steps = report.steps;
  report =
      stepper_->advance({.time = end_time - duration,
                         .duration = duration,
                         .holds = holds_,
                         .colliders = colliders_,
                         .gravity = forcing.model.gravity,
                         .air = forcing.controls.air,
                         .drag_rate = settings_.relaxation ? settings_.relaxation->drag_rate : 0,
                         .contact_forces = forces});
  report.steps += earlier_steps;
  if (settings_.measures_forces) report.forces = sum_forces(surfaces, forces);
  return reached;
}

void RealtimeSolver::copy_positions(const State& /*state*/, std::span<Float3> positions) const {
  std::ranges::copy(stepper_->positions(), positions.begin());
}

StrainTrust RealtimeSolver::strain_trust() const {
  return stepper_->stepper().hierarchy().strain_trust();
}

void RealtimeSolver::follow(const Split& split, const Forcing& forcing, double time,
                            const State& state) {
  assert(!stepper_->is_carried());
  RealtimeMemory memory = stepper_->memory();
  split.extend_and_part(memory.last_positions);
  split.extend(memory.last_velocities);
  memory.slips.clear();
  start(forcing, time, state, memory);
}

std::vector<std::string> RealtimeSolver::warnings() const {
  constexpr double nearly_all = 0.9;
  const double borne = stepper_->stepper().hierarchy().shares().bending;
  if (borne >= nearly_all) return {};
  return {fmt::format(
      "the realtime solver bears only {:.0f}% of this cloth's bending rigidity; give a shorter "
      "step in [realtime], or use the accurate solver",
      100 * borne)};
}

std::vector<Mesh> RealtimeSolver::coarse_meshes() const {
  const Stepper& stepper = stepper_->stepper();
  std::vector<Mesh> levels;
  const auto add = [&](const std::vector<Triangle>& triangles, std::span<const Float3> places,
                       Vec3 origin) {
    Mesh& level = levels.emplace_back(Mesh{.triangles = triangles});
    for (const Float3 place : places) level.positions.push_back(origin + widened(place));
  };
  if (stepper_->is_carried()) add(stepper.model().mesh.triangles, stepper.positions(), {});
  for (const Hierarchy::Layer& layer : std::span(stepper.hierarchy().layers()).subspan(1)) {
    add(layer.triangles, layer.places, stepper.origin());
  }
  return levels;
}

}  // namespace muslin
