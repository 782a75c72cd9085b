#include "solvers/accurate/dynamics.hpp"

#include <algorithm>

#include "collision/tangles.hpp"
#include "solvers/accurate/integrator.hpp"

namespace muslin {
namespace {

constexpr double longest_step = 1.0 / 60;  // s
constexpr int most_halvings = 10;  // Cloth that a fast collider snags needs more than seven.
constexpr int most_halvings_for_accuracy = 2;
constexpr double allowed_error = 1e-2;  // Of the cloth's size, in one step.

constexpr int halvings_to_prove_a_pinch = 3;  // Forces also run away in a step that is too long.

// A solve has converged when another Newton step would matter little beside the error of the time
// step itself, or would hardly change the speeds.
constexpr double share_of_error = 0.1;
constexpr double speed_tolerance = 0.005;  // m/s, as a root mean square.
constexpr double top_over_mean = 20;

constexpr int most_newton_steps = 30;
constexpr Newton::Settings newton_in_motion{.largest_turn = 2, .patience = 4};

}  // namespace

DynamicSolver::DynamicSolver(TornWorld& world, double frame_time)
    : world_(world), frame_time_(frame_time), pairs_(world.now().surfaces) {}

FrameReport DynamicSolver::advance_frame(State& state) {
  // Time is counted in ticks of the shortest step, so that steps end exactly on frames.
  const int ticks = static_cast<int>(std::ceil(frame_time_ / longest_step - 1e-6)) << most_halvings;
  const auto ticks_in_step = [&] { return 1 << (most_halvings - state.halvings); };
  // What the solver holds at a frame's start must follow from the state alone.
  if (system_) system_->plan_for(state.contacts, state.pose.positions);
  FrameReport report;
  for (int tick = 0; tick < ticks;) {
    while (tick % ticks_in_step() != 0) ++state.halvings;
    const int end_tick = tick + ticks_in_step();
    const double end_time = frame_time_ * (state.frame + 1.0 * end_tick / ticks);
    if (try_step(state, end_time, frame_time_ * ticks_in_step() / ticks, report)) {
      tick = end_tick;
      tear(state);
    } else {
      ++state.halvings;
    }
  }

  // Where a program moves a collider, its place at a time depends on the present frame.
  if (state.may_be_tangled) {
    std::vector<Vec3> points = state.pose.positions;
    std::ranges::copy(world().collider_points(frame_time_ * (state.frame + 1)),
                      std::back_inserter(points));
    const std::vector<Crossing> crossings = find_crossings(world().surfaces, *pairs_, points);
    report.crossings = count(crossings);
    if (!crossings.empty()) {
      report.crossing_place = std::ranges::min(crossings, {}, &Crossing::ends).place;
    }
  }
  ++state.frame;
  return report;
}

void DynamicSolver::tear(State& state) {
  if (!world_.can_tear() || !world_.tear(TearLoads(world().model, state.pose), state)) {
    return;
  }
  pairs_.emplace(world().surfaces);
  system_.reset();
  held_.clear();
}

bool DynamicSolver::overshoots_tear(const Pose& from, const Pose& to) const {
  constexpr double allowed = 1.05;
  return world_.can_tear() && TearLoads(world().model, to).highest() > allowed &&
         TearLoads(world().model, from).highest() < 1;
}

void DynamicSolver::hold_pins(const State& state, double end_time, double step) {
  std::vector<int> pinned;
  for (const Pin& pin : world().pins) {
    if (!pin.stiffness && pin.holds(end_time, step)) {
      pinned.insert(pinned.end(), pin.vertices.begin(), pin.vertices.end());
    }
  }
  std::vector<bool> held = held_unknowns(world().model.mesh, pinned);
  if (held == held_) return;
  held_ = std::move(held);
  plan_ = dissect(pattern_of(world().model.mesh, held_));
  system_ = std::make_unique<LinearSystem>(world().model.mesh, held_, plan_);
  system_->plan_for(state.contacts, state.pose.positions);
}

SafePath DynamicSolver::path_from(const State& state, const std::vector<Vec3>& points) {
  std::vector<Exemption> exemptions = exemptions_of(held_);
  Tangles tangles;
  if (state.may_be_tangled) tangles = find_tangles(world().surfaces, *pairs_, points, exemptions);
  return {world().surfaces,      *pairs_,        points,
          std::move(exemptions), state.contacts, std::move(tangles.remedies)};
}

DynamicSolver::Outcome DynamicSolver::solve(Newton& newton, SafePath& path,
                                            const Integrator& integrator, double step,
                                            int halvings) {
  const bool last_resort = halvings == most_halvings;
  const auto release = [&](const std::vector<Contact>& contacts, int least_halvings) {
    if (halvings < least_halvings && path.remedies().empty()) return contacts.empty();
    for (const Contact& contact : contacts) path.exempt(contact);
    return true;
  };
  Outcome outcome;
  for (bool settled = false;; ++outcome.iterations) {
    if (!release(path.pinched(), halvings_to_prove_a_pinch) ||
        !release(path.overloaded(), most_halvings)) {
      return outcome;
    }
    outcome.arrived = path.head_for(newton.points(), outcome.iterations >= 2);
    outcome.converged = settled && outcome.arrived && path.forces_fit();
    if (outcome.converged || (outcome.arrived && outcome.iterations >= most_newton_steps)) {
      return outcome;
    }
    if (outcome.iterations >= (last_resort ? 2 : 1) * most_newton_steps) break;

    const double tolerance =
        std::max(speed_tolerance * step, share_of_error * integrator.error(newton.iterate().pose));
    const auto taken = newton.step(path.contacts(), tolerance, 6 * most_newton_steps);
    if (!taken) break;
    // Friction needs the forces that the first iteration finds.
    settled = taken->longest_move < top_over_mean * tolerance && taken->mean_move < tolerance &&
              (outcome.iterations > 0 || path.contacts().empty());
  }
  while (last_resort && !outcome.arrived) {
    path.give_way();
    outcome.arrived = path.head_for(newton.points(), false);
  }
  return outcome;
}

bool DynamicSolver::try_step(State& state, double end_time, double step, FrameReport& report) {
  const Model& model = world().model;
  hold_pins(state, end_time, step);
  const Integrator integrator(world(), state, end_time, step);
  const std::vector<Vec3> colliders = world().collider_points(end_time);
  const double start_time = std::max(end_time - step, 0.0);  // Rounding can make it negative.
  const Loads loads = integrator.loads(world().collider_points(start_time), colliders);
  const Shell shell = model.shell.for_step(state.pose, state.frictions, step);
  constexpr double least_first_regularisation = 0.1;
  Newton::Iterate start{
      .pose = integrator.pinned_pose(held_, colliders),
      .assumed_strains = shell.strains(state.pose),
      .regularisation = std::clamp(state.regularisation, least_first_regularisation, 1.0)};
  Newton newton(model, shell, loads, *system_, std::move(start), newton_in_motion, colliders);
  SafePath path = path_from(state, loads.origins);

  const bool shortest = state.halvings == most_halvings;
  const Outcome outcome = solve(newton, path, integrator, step, state.halvings);
  report.factorisations += newton.factorisations();
  if (!outcome.converged && !shortest) return false;
  if (state.halvings < most_halvings_for_accuracy &&
      overshoots_tear(state.pose, newton.iterate().pose)) {
    return false;
  }

  const double error =
      integrator.error(newton.iterate().pose) / (allowed_error * extent(model.mesh));
  State next = integrator.finished(newton.iterate().pose);
  next.regularisation = newton.iterate().regularisation;
  next.frictions = shell.frictions(next.pose);
  next.may_be_tangled = path.let_through() || !path.remedies().empty();
  for (Contact contact : path.true_contacts()) {
    contact.slip = contact.force > 0 ? remaining_slip(contact, path.end(), loads.origins) : Vec3{};
    next.contacts.push_back(contact);
  }
  absorb_impacts(world().surfaces, loads.origins, path.end(), next);

  // Halving the step divides the error by four to eight.
  const bool easy = outcome.iterations <= most_newton_steps / 3;
  if (error > 1 && next.halvings < most_halvings_for_accuracy) {
    ++next.halvings;
  } else if (easy && next.halvings > 0 &&
             (error < 0.2 || next.halvings > most_halvings_for_accuracy)) {
    --next.halvings;
  }
  state = std::move(next);
  ++report.steps;
  report.rough_steps += outcome.converged ? 0 : 1;
  return true;
}

}  // namespace muslin
