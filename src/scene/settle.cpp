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

/// The root of the mean square, by mass, of the speed from some positions to others, m/s.
double mean_speed(const std::vector<double>& masses, const std::vector<Vec3>& from,
                  const std::vector<Vec3>& to, double seconds) {
  double sum = 0;
  for (int i = 0; i < count(masses); ++i) sum += masses[i] * square(norm(to[i] - from[i]));
  return std::sqrt(sum / std::accumulate(masses.begin(), masses.end(), 0.0)) / seconds;
}

}  // namespace

// Kinetic damping (Cundall 1976): the kinetic energy peaks where the potential is least along the
// cloth's path, so the cloth is stopped there. A swing then dies within a period or two.
void settle(PreparedScene& scene, const Model& model, const SolverSettings& settings,
            const std::function<void()>& poll, State& state) {
  constexpr double longest_frame = 1.0 / 30;  // s
  constexpr double resting_speed = 1e-4;      // m/s
  constexpr double visible_speed = 0.03;      // m/s: a millimetre in such a frame.
  const int frames = static_cast<int>(std::ceil(scene.settle / longest_frame));
  const double seconds = std::max(scene.settle / frames, longest_frame / 30);
  const std::vector<Vec3> stillness(state.velocities.size());
  std::vector<Vec3> velocities = std::exchange(state.velocities, stillness);
  Simulator simulator(
      frozen(model),
      {.solver = settings.solver, .frame_time = seconds, .realtime = settings.realtime},
      {.state = state});
  const Controls still_air{.air = {.density = scene.air.density}};

  double speed = 0;
  double last_speed = 0;
  for (int frame = 0; frame < frames; ++frame) {
    if (poll) poll();
    simulator.advance(still_air);
    const std::vector<Vec3> before = std::exchange(state, simulator.state()).pose.positions;
    speed = mean_speed(simulator.model().masses, before, state.pose.positions, seconds);
    if (speed >= std::exchange(last_speed, speed)) continue;
    if (speed < resting_speed) break;
    state.velocities = stillness;
    simulator.restore({.state = state});
    last_speed = 0;
  }
  state.frame = 0;
  state.time = 0;
  state.velocities = std::move(velocities);

  if (speed < visible_speed) return;
  const std::string warning = fmt::format(
      "the cloth still moved at {} after settling for {:g} s; give it longer, or "
      "something to rest on",
      format_quantity(speed, "m/s", 2), scene.settle);
  if (std::ranges::count(scene.warnings, warning) == 0) scene.warnings.push_back(warning);
}

}  // namespace muslin
