#include "simulation/simulator.hpp"

#include <algorithm>
#include <cassert>
#include <string_view>
#include <utility>

#include "model/carry.hpp"
#include "muslin/error.hpp"
#include "simulation/proxy/proxy_solver.hpp"
#include "solvers/accurate/accurate_solver.hpp"
#include "solvers/realtime/realtime_solver.hpp"

namespace muslin {
namespace {

std::unique_ptr<ClothSolver> make_solver(const Forcing& forcing, const State& state,
                                         std::string_view memory, const SolverSettings& settings) {
  if (forcing.model.proxy) {
    return std::make_unique<ProxySolver>(forcing, state, memory, [&](const auto&... coarse) {
      return make_solver(coarse..., settings);
    });
  }
  if (settings.solver == Solver::accurate) {
    return std::make_unique<AccurateSolver>(forcing, state, memory, settings);
  }
  return std::make_unique<RealtimeSolver>(forcing, state, memory, settings);
}

}  // namespace

Simulator::Simulator(Model model, const SolverSettings& settings, SimulatorSnapshot start)
    : whole_(std::move(model)), settings_(settings) {
  restore(std::move(start));
}

bool Simulator::advance(const Controls& controls, std::optional<double> seconds) {
  assert(fits(controls, whole_, model().vertices()));
  State& current = now_.state;
  const Frame span = seconds ? Frame{*seconds, current.time / *seconds}
                             : Frame{settings_.frame_time, 1.0 * current.frame};
  complete_last_controls(controls);
  if (controls.felt < 1 && controls.placement != now_.controls.placement) {
    carry(share_of_motion(now_.controls.placement, controls.placement, 1 - controls.felt));
  }
  const std::optional<Controls> after_jump = follow_jump(controls, span);
  const auto forcing = [&] {
    return Forcing{model(), current.rips, now_.controls, after_jump ? *after_jump : controls, span};
  };
  FrameReport report;
  for (double done = 0; done < 1;) {
    done = solver_->step(forcing(), done, current, report);
    is_behind_ = true;
    if (!torn_->can_tear()) continue;
    const TearLoads loads(model(), current.pose);
    if (loads.highest() >= 1) state();  // A tear copies directors too.
    if (const std::optional<Split> split = torn_->tear(loads, current)) {
      solver_->follow(*split, forcing(), span.time_at(done), current);
    }
  }
  solver_->finish_frame(forcing(), current, report);

  ++current.frame;
  current.time = span.time_at(1);
  now_.controls = controls;
  now_.forces = std::move(report.forces);
  now_.diagnostics.note(report, current.frame);
  return report.rough_steps == 0 && report.crossings == 0;
}

/// A pin or a collider that a program moves for the first time sets out from where it is.
void Simulator::complete_last_controls(const Controls& next) {
  Controls& last = now_.controls;
  for (const auto& [vertex, target] : next.pins) {
    if (!last.pins.contains(vertex)) last.pins[vertex] = state().pose.positions[vertex];
  }
  for (const auto& [vertex, grasp] : next.grasps) {
    const auto [known, is_new] = last.grasps.try_emplace(vertex, grasp);
    if (is_new || known->second.attachment.triangle >= 0) {
      known->second.target = positions()[vertex];
    }
  }
  if (!std::ranges::equal(last.leashes, next.leashes, {}, &Leash::vertex, &Leash::vertex)) {
    last.leashes = next.leashes;
  }
  last.colliders.resize(std::max(last.colliders.size(), next.colliders.size()));
  for (int collider = 0; collider < count(next.colliders); ++collider) {
    Controls::Collider& own = last.colliders[collider];
    if (own.points.empty() && !next.colliders[collider].points.empty()) {
      whole_.add_collider_points(collider, now_.state.time, own.points);
      for (Vec3& point : own.points) point = own.placement(point);
    }
  }
}

void Simulator::carry_state(const Affine& motion) {
  state();
  muslin::carry(motion, whole_, now_.state);
  muslin::carry(motion, whole_, true, now_.controls);
}

void Simulator::carry(const Affine& motion) {
  carry_state(motion);
  solver_->carry(motion, forcing(), now_.state);
}

/// If the cloth's hosts jump, carries it along, and returns controls that say where everything ends
/// the frame. A collider that did not come along is then put there, rather than swept.
std::optional<Controls> Simulator::follow_jump(const Controls& next, const Frame& span) {
  const Forcing coming{model(), rips(), now_.controls, next, span};
  auto& [from, to] = anchors_;
  from.set(coming, 0, rigids());
  to.set(coming, 1, rigids());
  std::optional<Affine> jump = jump_between(from, to, model(), positions(), span.length);
  // A fit also takes up the frame's own motion, so the character's is better if that is the jump.
  const Affine placing = composed(next.placement, undone(now_.controls.placement));
  if (jump && !is_jump(placing(positions()[0]), (*jump)(positions()[0]), span.length)) {
    jump = placing;
  }
  // After a teleport, a program puts back the scenery that was taken along.
  const auto stays = [&](Vec3 start, Vec3 end) { return !is_jump(start, end, span.length); };
  if (!jump && next.placement != Affine() &&
      !std::ranges::equal(from.colliders, to.colliders, stays)) {
    jump.emplace();
  }
  if (!jump) return std::nullopt;
  carry_state(*jump);
  Controls ends = next;
  Controls& starts = now_.controls;
  for (int i = 0; i < count(to.holds) - count(next.grasps) - count(next.holds); ++i) {
    const int original = rips().ancestor(to.holds[i].vertex, whole_.vertices());
    starts.pins[original] = (*jump)(from.holds[i].target);
    ends.pins[original] = to.holds[i].target;
  }
  const Surfaces& surfaces = model().surfaces;
  ends.colliders.resize(surfaces.colliders());
  for (int i = 0; i < surfaces.colliders(); ++i) {
    const std::span<Vec3> start = surfaces.part_of(std::span(from.colliders), i);
    const std::span<Vec3> end = surfaces.part_of(std::span(to.colliders), i);
    for (Vec3& point : start) point = (*jump)(point);
    const bool came_along = !whole_.is_body(i) && !is_jump(start[0], end[0], span.length);
    ends.colliders[i].points.assign(end.begin(), end.end());
    starts.colliders[i].points =
        came_along ? std::vector(start.begin(), start.end()) : ends.colliders[i].points;
  }
  solver_->carry(*jump, forcing(), now_.state);
  return ends;
}

std::vector<Vec3> Simulator::collider_points() const {
  std::vector<Vec3> points;
  forcing().colliders_at(now_.state.time, rigids(), points);
  return points;
}

const State& Simulator::state() {
  if (std::exchange(is_behind_, false)) solver_->update(now_.state);
  return now_.state;
}

std::vector<std::string> Simulator::warnings() const {
  std::vector<std::string> all = solver_->warnings();
  now_.diagnostics.warn_of_tangles(all);
  now_.diagnostics.warn_of_rough_steps(all);
  return all;
}

Forcing Simulator::forcing_of(const Model& torn, const SimulatorSnapshot& snapshot) const {
  const Frame next{settings_.frame_time, snapshot.state.time / settings_.frame_time};
  return {torn, snapshot.state.rips, snapshot.controls, snapshot.controls, next};
}

SimulatorSnapshot Simulator::save() {
  state();
  SimulatorSnapshot snapshot = now_;
  snapshot.solver_memory = solver_->memory();
  return snapshot;
}

void Simulator::restore(SimulatorSnapshot snapshot) {
  if (!fits(snapshot.state, whole_) ||
      !fits(snapshot.controls, whole_, count(snapshot.state.velocities))) {
    throw Error("the saved state does not fit this scene");
  }
  auto torn = std::make_unique<TornModel>(whole_, snapshot.state.rips);
  solver_ = make_solver(forcing_of(torn->now(), snapshot), snapshot.state,
                        std::exchange(snapshot.solver_memory, {}), settings_);
  torn_ = std::move(torn);
  now_ = std::move(snapshot);
  is_behind_ = false;
}

void Simulator::change_model(Model model) {
  state();
  whole_ = std::move(model);
  restore(now_);
}

bool Simulator::cut(std::span<const int> vertices) {
  if (whole_.proxy) return false;
  state();
  if (!torn_->cut(vertices, now_.state)) return false;
  restore(now_);
  return true;
}

}  // namespace muslin
