#include "solvers/realtime/solver.hpp"

#include "base/team.hpp"

namespace muslin {
namespace {

constexpr std::array motion_fields{&State::velocities, &State::earlier_positions,
                                   &State::earlier_velocities};

}  // namespace

RealtimeSolver::RealtimeSolver(const Model& model, const Surfaces& surfaces,
                               const RealtimeSettings& settings, std::span<const Hold> holds) {
  // Contact, gas and tears must act on the mesh that is seen, so only free cloth is carried.
  if (settings.hierarchy && !settings.full_detail && !surfaces.can_touch() &&
      !bears_heavy_loads(model)) {
    std::vector<bool> pinned(model.mesh.positions.size());
    for (const Hold& hold : holds) pinned[hold.vertex] = true;
    carrier_ = carrier_for(model, pinned);
  }
  if (!carrier_) {
    stepper_.emplace(model, surfaces, settings,
                     plan_steps(model,
                                surfaces.can_touch() || bears_heavy_loads(model) ? Freedom::touching
                                                                                 : Freedom::free,
                                settings.step),
                     holds);
    return;
  }
  Mesh start = carrier_->model.mesh;
  for (int i = 0; i < count(start.positions); ++i) {
    start.positions[i] = surfaces.mesh.positions[carrier_->sources[i]];
  }
  Surfaces own;
  own.add(start, surfaces.materials[0], surfaces.bodies[0]);
  carried_.resize(model.mesh.positions.size());
  is_held_.resize(start.positions.size());
  stepper_.emplace(carrier_->model, own, settings,
                   plan_steps(carrier_->model, Freedom::free, settings.step), carrier_holds(holds));
  surface_.emplace(model.mesh, *carrier_);
  surface_->place(stepper_->positions(), carried_);
}

/// A hold on a vertex that the carrier lacks goes to the nearest that it has.
std::span<const Hold> RealtimeSolver::carrier_holds(std::span<const Hold> holds) {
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

void RealtimeSolver::prepare(std::span<const Hold> holds) {
  stepper_->prepare(carrier_ ? carrier_holds(holds) : holds);
}

void RealtimeSolver::load(const State& state, std::span<const Vec3> colliders) {
  if (!carrier_) return stepper_->load(state, colliders);
  const int fine = count(carrier_->ties);
  const bool has_carrier = count(state.velocities) == fine + count(carrier_->sources);
  const auto own_part = [&](const std::vector<Vec3>& values) {
    std::vector<Vec3> part;
    for (const int source : carrier_->sources) {
      part.push_back(values[has_carrier ? fine + count(part) : source]);
    }
    return part;
  };
  State own{.pose = {.positions = own_part(state.pose.positions)},
            .last_step = has_carrier ? state.last_step : 0};
  if (has_carrier) own.frictions = state.frictions;
  for (const auto field : motion_fields) own.*field = own_part(state.*field);
  stepper_->load(own, colliders);
  std::ranges::transform(std::span(state.pose.positions).first(fine), carried_.begin(), narrowed);
}

void RealtimeSolver::save(State& state) const {
  stepper_->save(state);
  if (!carrier_) return;
  const int fine = count(carrier_->ties);
  state.pose.positions.insert(state.pose.positions.begin(), fine, Vec3{});
  std::ranges::transform(positions(), state.pose.positions.begin(), widened);
  for (const auto field : motion_fields) {
    std::vector<Vec3>& values = state.*field;
    values.insert(values.begin(), fine, Vec3{});
    for (int vertex = 0; vertex < fine; ++vertex) {
      const auto& [corners, weights] = carrier_->ties[vertex];
      for (int i = 0; i < 3; ++i) values[vertex] += weights[i] * values[fine + corners[i]];
    }
  }
}

FrameReport RealtimeSolver::advance(Drive drive) {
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
