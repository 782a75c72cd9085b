#include "simulation/simulator.hpp"

#include <algorithm>
#include <cassert>
#include <string_view>
#include <utility>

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
  assert(fits(controls, whole_));
  State& current = now_.state;
  const Frame span = seconds ? Frame{*seconds, current.time / *seconds}
                             : Frame{settings_.frame_time, 1.0 * current.frame};
  complete_last_controls(controls);
  const auto forcing = [&] {
    return Forcing{model(), current.rips, now_.controls, controls, span};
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
  last.colliders.resize(std::max(last.colliders.size(), next.colliders.size()));
  for (int collider = 0; collider < count(next.colliders); ++collider) {
    std::vector<Vec3>& points = last.colliders[collider].points;
    if (points.empty() && !next.colliders[collider].points.empty()) {
      whole_.add_collider_points(collider, now_.state.time, points);
    }
  }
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
  if (!fits(snapshot.state, whole_) || !fits(snapshot.controls, whole_)) {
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
