#include "solvers/realtime/carrier/carried_stepper.hpp"

#include "base/team.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

StepPlan plan_for(const Model& model, const SolverSettings& settings) {
  const bool is_free = !model.surfaces.can_touch() && !bears_heavy_loads(model);
  StepPlan plan =
      plan_steps(model, is_free ? Freedom::free : Freedom::touching, settings.realtime.step);
  if (settings.relaxation) plan.damping_steps = settings.relaxation->damping_steps;
  return plan;
}

}  // namespace

CarriedStepper::CarriedStepper(const Model& model, const SolverSettings& settings,
                               std::span<const Hold> holds) {
  const RealtimeSettings& realtime = settings.realtime;
  const Surfaces& surfaces = model.surfaces;
  // Contact, gas and tears must act on the mesh that is seen, so only free cloth is carried.
  if (realtime.hierarchy && !realtime.full_detail && !surfaces.can_touch() &&
      !bears_heavy_loads(model)) {
    std::vector<bool> pinned(model.vertices());
    for (const Hold& hold : holds) pinned[hold.vertex] = true;
    carrier_ = carrier_for(model, pinned);
  }
  if (!carrier_) {
    stepper_.emplace(model, realtime, plan_for(model, settings), holds);
    return;
  }
  Mesh start = carrier_->model.mesh;
  for (int i = 0; i < count(start.positions); ++i) {
    start.positions[i] = surfaces.mesh.positions[carrier_->sources[i]];
  }
  carrier_->model.surfaces.add(start, surfaces.materials[0], surfaces.bodies[0]);
  carried_.resize(model.vertices());
  is_held_.resize(start.positions.size());
  stepper_.emplace(carrier_->model, realtime, plan_for(carrier_->model, settings),
                   carrier_holds(holds));
  surface_.emplace(model.mesh, *carrier_);
  surface_->place(stepper_->positions(), carried_);
}

/// A hold on a vertex that the carrier lacks goes to the nearest that it has.
std::span<const Hold> CarriedStepper::carrier_holds(std::span<const Hold> holds) {
  carrier_holds_.clear();
  std::ranges::fill(is_held_, 0);
  for (const bool wanted_exact : {true, false}) {
    for (const Hold& hold : holds) {
      const auto& [corners, weights] = carrier_->ties[hold.vertex];
      const int nearest = corners[std::ranges::max_element(weights) - weights.begin()];
      const int source = carrier_->sources[nearest];
      if ((source == hold.vertex) != wanted_exact || is_held_[nearest] != 0) continue;
      is_held_[nearest] = hold.is_rigid() ? 1 : 0;
      const Vec3 offset = widened(positions()[source] - positions()[hold.vertex]);
      carrier_holds_.push_back({nearest, hold.target + offset, hold.stiffness});
    }
  }
  return carrier_holds_;
}

void CarriedStepper::prepare(std::span<const Hold> holds) {
  stepper_->prepare(carrier_ ? carrier_holds(holds) : holds);
}

void CarriedStepper::load(const State& state, const RealtimeMemory& memory,
                          std::span<const Vec3> colliders) {
  if (!carrier_) return stepper_->load(state, memory, colliders);
  const auto of_carrier = [&](const std::vector<Vec3>& remembered, const std::vector<Vec3>& fine) {
    return remembered.size() == carrier_->sources.size() ? remembered
                                                         : picked(fine, carrier_->sources);
  };
  stepper_->load({.pose = {.positions = of_carrier(memory.carrier_positions, state.pose.positions)},
                  .velocities = of_carrier(memory.carrier_velocities, state.velocities)},
                 memory, colliders);
  std::ranges::transform(state.pose.positions, carried_.begin(), narrowed);
}

void CarriedStepper::update(State& state) const {
  if (!carrier_) return stepper_->update(state);
  State coarse;
  stepper_->update(coarse);
  std::ranges::transform(carried_, state.pose.positions.begin(), widened);
  std::ranges::transform(carrier_->ties, state.velocities.begin(), [&](const Tie& tie) {
    return blend(gather(coarse.velocities, tie.corners), tie.weights);
  });
}

RealtimeMemory CarriedStepper::memory() const {
  RealtimeMemory memory = stepper_->memory();
  if (!carrier_) return memory;
  State coarse;
  stepper_->update(coarse);
  memory.carrier_positions = std::move(coarse.pose.positions);
  memory.carrier_velocities = std::move(coarse.velocities);
  return memory;
}

FrameReport CarriedStepper::advance(Drive drive) {
  if (!carrier_) return stepper_->advance(drive);
  const std::span<const Hold> holds = drive.holds;
  drive.holds = carrier_holds(holds);
  FrameReport report;
  with_team(stepper_->threads(), [&](int /*index*/) {
    report = stepper_->advance(drive);
    surface_->place(stepper_->positions(), carried_);
  });
  for (const Hold& hold : holds) {
    if (hold.is_rigid()) carried_[hold.vertex] = narrowed(hold.target);
  }
  return report;
}

}  // namespace muslin
