#include "scene/settle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/units.hpp"

namespace muslin {
namespace {

/// The model as it is at time 0, for ever. Every pin holds, and nothing tears.
Model frozen(Model model) {
  model.starts_settled = false;
  model.trajectories.clear();
  for (Pin& pin : model.pins) {
    pin.motion.keys.resize(std::min(count(pin.motion.keys), 1));
    pin.release = INFINITY;
  }
  for (Chamber& chamber : model.chambers) chamber.gas.keys = {{0, chamber.gas.value_at(0)}};
  for (Cut::Patch& patch : model.cut.patches) patch.strength = {};
  return model;
}

}  // namespace

double mean_speed(const Model& model, const State& state) {
  double sum = 0;
  double mass = std::accumulate(model.masses.begin(), model.masses.end(), 0.0);
  for (int i = 0; i < model.vertices(); ++i) {
    sum += model.masses[i] * dot(state.velocities[i], state.velocities[i]);
  }
  for (int i = 0; i < count(model.rigids); ++i) {
    sum += model.rigids[i].mass * square(top_speed(model.rigids[i], state.rigids[i]));
    mass += model.rigids[i].mass;
  }
  return std::sqrt(sum / mass);
}

// Kinetic damping (Cundall 1976): the kinetic energy peaks where the potential is least along the
// cloth's path, so the cloth is stopped there. A swing then dies within a period or two.
void settle(PreparedScene& scene, const Model& model, const SolverSettings& settings,
            const std::function<void()>& poll, State& state) {
  constexpr double longest_frame = 1.0 / 30;  // s
  constexpr double resting_speed = 1e-4;      // m/s
  constexpr double visible_speed = 0.03;      // m/s: a millimetre in such a frame.
  constexpr double past_peak = 0.9;  // Of the speed. Smaller dips are the chatter of contacts.
  const int frames = static_cast<int>(std::ceil(scene.settle / longest_frame));
  const double seconds = std::max(scene.settle / frames, longest_frame / 30);
  const State moving = state;
  stop(state);
  Simulator simulator(
      frozen(model),
      {.solver = settings.solver, .frame_time = seconds, .realtime = settings.realtime},
      {.state = state});
  const Controls still_air{.air = {.density = scene.air.density}};

  double speed = 0;
  double peak_speed = 0;  // Since the last stop. `state` is that of this peak.
  for (int frame = 0; frame < frames; ++frame) {
    if (poll) poll();
    simulator.advance(still_air);
    speed = mean_speed(simulator.model(), simulator.state());
    if (speed >= peak_speed) {
      peak_speed = speed;
      state = simulator.state();
    } else if (speed < past_peak * peak_speed) {
      stop(state);
      simulator.restore({.state = state});
      if (std::exchange(peak_speed, 0) < resting_speed) break;
    }
  }
  state = simulator.state();
  state.frame = 0;
  state.time = 0;
  state.velocities = moving.velocities;
  for (int i = 0; i < count(state.rigids); ++i) {
    state.rigids[i].velocity = moving.rigids[i].velocity;
    state.rigids[i].spin = moving.rigids[i].spin;
  }

  if (speed < visible_speed) return;
  const std::string warning = fmt::format(
      "the cloth still moved at {} after settling for {:g} s; give it longer, or "
      "something to rest on",
      format_quantity(speed, "m/s", 2), scene.settle);
  if (std::ranges::count(scene.warnings, warning) == 0) scene.warnings.push_back(warning);
}

}  // namespace muslin
