#include "solvers/accurate/accurate_solver.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "base/floats.hpp"
#include "collision/tangles.hpp"
#include "solvers/accurate/contact_solve.hpp"
#include "solvers/accurate/held_unknowns.hpp"

namespace muslin {
namespace {

constexpr double longest_step = 1.0 / 60;  // s
constexpr int most_halvings_for_accuracy = 2;
constexpr double allowed_error = 1e-2;  // Of the cloth's size, in one step.
constexpr Newton::Settings newton_in_motion{.largest_turn = 2, .patience = 4};

/// Whether a step goes well past the load at which the cloth should have started to tear.
bool overshoots_tear(const Model& model, const Pose& from, const Pose& to) {
  constexpr double allowed = 1.05;
  return TearLoads(model, to).highest() > allowed && TearLoads(model, from).highest() < 1;
}

}  // namespace

AccurateSolver::AccurateSolver(const Forcing& forcing, const State& state, std::string_view memory,
                               const SolverSettings& settings)
    : measures_forces_(settings.measures_forces),
      can_tear_(forcing.model.cut.can_tear()),
      shell_(forcing.model),
      memory_(AccurateMemory::of(memory, forcing.model, state)),
      pairs_(forcing.model.surfaces) {
  assert(!settings.relaxation);  // This solver finds rest directly: see statics.hpp.
}

double AccurateSolver::step(const Forcing& forcing, double done, State& state,
                            FrameReport& report) {
  // Time is counted in ticks of the shortest step, so that steps end exactly on frames.
  const Frame& frame = forcing.frame;
  const int ticks = static_cast<int>(std::ceil(frame.length / longest_step - 1e-6))
                    << most_halvings;
  const int tick = static_cast<int>(std::lround(done * ticks));
  // What the solver holds at a frame's start must follow from the state and the memory alone.
  if (tick == 0 && linear_) linear_->plan_for(memory_.contacts, state.pose.positions);
  for (;; ++memory_.halvings) {
    assert(memory_.halvings <= most_halvings);
    const int length = 1 << (most_halvings - memory_.halvings);
    if (tick % length != 0) continue;
    const double reached = 1.0 * (tick + length) / ticks;
    if (try_step(forcing, frame.time_at(reached), frame.length * length / ticks, state, report)) {
      return reached;
    }
  }
}

bool AccurateSolver::try_step(const Forcing& forcing, double end_time, double length, State& state,
                              FrameReport& report) {
  const Model& model = forcing.model;
  std::vector<Vec3> colliders;
  std::vector<Hold> holds;
  forcing.colliders_at(end_time, colliders);
  forcing.holds_at(end_time, length, colliders, holds);
  hold(model, holds, state);

  // Newton starts from the present pose: a guess from the velocities would run into things, and
  // costs more iterations than it saves.
  TimeStep step(forcing, shell_, state, memory_.history, end_time, length, holds, colliders);
  constexpr double least_first_regularisation = 0.1;
  Newton newton(model, step.terms(), *linear_,
                {pinned_pose(model.mesh, state.pose, held_, holds),
                 std::clamp(memory_.regularisation, least_first_regularisation, 1.0)},
                newton_in_motion);
  SafePath path = path_from(model.surfaces, step.start_points);
  const SolveOutcome outcome = solve_with_contact(forcing, step, memory_.halvings, newton, path);
  report.factorisations += newton.factorisations();

  const Pose& end = newton.iterate().pose;
  if (!outcome.converged && memory_.halvings < most_halvings) return false;
  if (can_tear_ && memory_.halvings < most_halvings_for_accuracy &&
      overshoots_tear(model, state.pose, end)) {
    return false;
  }
  accept(model, step, newton.iterate(), path, state);
  resize_step(step.integrator.error(end) / (allowed_error * extent(model.mesh)),
              outcome.iterations);
  ++report.steps;
  report.rough_steps += outcome.converged ? 0 : 1;
  return true;
}

/// Takes the rigidly held vertices out of the unknowns.
void AccurateSolver::hold(const Model& model, std::span<const Hold> holds, const State& state) {
  std::vector<int> pinned;
  for (const Hold& own : holds) {
    if (own.is_rigid()) pinned.push_back(own.vertex);
  }
  std::vector<bool> held = held_unknowns(model.mesh, pinned);
  if (held == held_) return;
  held_ = std::move(held);
  plan_ = dissect(pattern_of(model.mesh, held_));
  linear_.emplace(model.mesh, held_, plan_).plan_for(memory_.contacts, state.pose.positions);
}

SafePath AccurateSolver::path_from(const Surfaces& surfaces, const std::vector<Vec3>& points) {
  std::vector<Exemption> exemptions = exemptions_of(held_);
  Tangles tangles;
  if (memory_.may_be_tangled) tangles = find_tangles(surfaces, *pairs_, points, exemptions);
  return {surfaces,         *pairs_,
          points,           std::move(exemptions),
          memory_.contacts, std::move(tangles.remedies)};
}

void AccurateSolver::accept(const Model& model, const TimeStep& step, const Newton::Iterate& end,
                            const SafePath& path, State& state) {
  step.integrator.finish(end.pose, state, memory_.history);
  state.frictions = step.shell.frictions(state.pose);
  for (int i = 0; i < count(state.gas); ++i) state.gas[i] = step.pressures[i].state_at(state.pose);

  memory_.regularisation = end.regularisation;
  memory_.may_be_tangled = path.let_through() || !path.remedies().empty();
  memory_.contacts.assign(path.true_contacts().begin(), path.true_contacts().end());
  for (Contact& contact : memory_.contacts) {
    contact.slip =
        contact.force > 0 ? remaining_slip(contact, path.end(), step.start_points) : Vec3{};
  }
  absorb_impacts(model.surfaces, memory_.contacts, step.start_points, path.end(), state,
                 memory_.history);
}

/// The error is in units of that which is allowed. Halving the step divides it by four to eight.
void AccurateSolver::resize_step(double error, int iterations) {
  int& halvings = memory_.halvings;
  const bool was_easy = iterations <= most_newton_steps / 3;
  if (error > 1 && halvings < most_halvings_for_accuracy) {
    ++halvings;
  } else if (was_easy && halvings > 0 && (error < 0.2 || halvings > most_halvings_for_accuracy)) {
    --halvings;
  }
}

void AccurateSolver::finish_frame(const Forcing& forcing, const State& state, FrameReport& report) {
  if (!memory_.may_be_tangled && !measures_forces_) return;
  const Surfaces& surfaces = forcing.model.surfaces;
  const std::vector<Vec3> points = surface_points(forcing, state, forcing.frame.time_at(1));
  if (measures_forces_) {
    report.forces = sum_forces(surfaces, contact_forces(memory_.contacts, points));
  }
  if (!memory_.may_be_tangled) return;
  const std::vector<Crossing> crossings = find_crossings(surfaces, *pairs_, points);
  report.crossings = count(crossings);
  if (!crossings.empty()) {
    report.crossing_place = std::ranges::min(crossings, {}, &Crossing::ends).place;
  }
}

void AccurateSolver::copy_positions(const State& state, std::span<Float3> positions) const {
  std::ranges::transform(state.pose.positions, positions.begin(), narrowed);
}

void AccurateSolver::follow(const Split& split, const Forcing& forcing, double /*time*/,
                            const State& /*state*/) {
  memory_.follow(split, forcing.model);
  shell_.reconnect(forcing.model.mesh.triangles);
  pairs_.emplace(forcing.model.surfaces);
  linear_.reset();
  held_.clear();
}

}  // namespace muslin
