#include "solvers/realtime/step_rule.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "geometry/box.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/drive.hpp"
#include "solvers/realtime/shell/quick_shell.hpp"

namespace muslin {
namespace {

// Added mass slows the motions that are finer than a wave of stretch goes in one step. This is how
// far it may go: a few of a soft fabric's folds, or a part of a small specimen.
constexpr double finest_motion = 0.06;  // m
constexpr double finest_share = 1.0 / 16;
constexpr double many_triangles = 4000;

constexpr double longest_step = 7e-4;  // s. Contacts get softer with its square.
constexpr double shortest_step = 1e-5;
constexpr double longest_round = 2.2e-3;
constexpr double longest_period = longest_drive / 4;

/// In steps. Taut cloth ripples by about twice the root of its strain in radians a step, and a
/// dashpot that lags by over a quarter of a turn would feed that.
constexpr double longest_stride = 8;

/// What is usual for the triangles of one cloth.
struct Usual {
  double wave_speed = 0;  // m/s
  double spacing = 0;     // m
  double size = 0;        // m
  double mass = 0;        // Of a vertex, kg.
  Bounds bounds;
};

Usual usual_of(const Model& model, std::span<const Bounds> bounds, std::vector<int> triangles) {
  Usual usual;
  Box3 box;
  std::vector<double> speeds;
  for (const int triangle : triangles) {
    const double weight = model.cut.fabrics[bounds[triangle].fabric].weight;
    speeds.push_back(std::sqrt(bounds[triangle].threads / weight));
    box = merged(box, muslin::bounds(gather(model.mesh.positions, model.mesh.triangles[triangle])));
  }
  const auto lifting_of = [&](int triangle) {
    const auto [a, b, c] = bounds[triangle].lifting;
    return a + b + c;
  };
  const auto middle = triangles.begin() + count(triangles) / 2;
  std::ranges::nth_element(triangles, middle, {}, lifting_of);
  usual.bounds = bounds[*middle];
  usual.wave_speed = quantile(speeds, 0.5);
  usual.spacing = std::sqrt(2 * usual.bounds.area);
  usual.size = diagonal(box);
  usual.mass = 2 * usual.bounds.area * model.cut.fabrics[usual.bounds.fabric].weight;
  return usual;
}

/// The longest between two passes of bending, if they may add that mass to a vertex.
double interval_for(const Bounds& bounds, double mass) {
  const auto [a, b, c] = bounds.lifting;
  const float lifting = 2 * (a + b + c);  // Of a vertex with six such triangles.
  float interval = longest_period;
  while (interval > shortest_step &&
         bending_mass(bending_gain(bounds, interval) * lifting, interval) > mass) {
    interval *= 0.95F;
  }
  return interval;
}

/// A small mesh can afford to follow finer and faster motion, by this factor.
double fineness_for(int triangles) { return std::min(std::sqrt(triangles / many_triangles), 1.0); }

int parts_of(double whole, double longest) {
  return std::max(1, static_cast<int>(std::ceil(whole / longest - 1e-6)));
}

}  // namespace

StepRule::StepRule(const Model& model, std::span<const Bounds> bounds,
                   const RealtimeSettings& settings)
    : wave_speeds_(model.materials.size()),
      true_step_(settings.step.value_or(longest_step)),
      budget_(settings.budget) {
  std::vector<std::vector<int>> cloths(model.surfaces.cloths);
  for (int triangle = 0; triangle < count(bounds); ++triangle) {
    cloths[model.surfaces.body_of[model.mesh.triangles[triangle][0]]].push_back(triangle);
  }
  const double fineness = std::max(fineness_for(count(bounds)), 0.25);
  true_step_ = std::min(true_step_, fineness * longest_step);
  round_ = fineness * longest_round;
  for (const std::vector<int>& triangles : cloths) {
    const Usual usual = usual_of(model, bounds, triangles);
    const double reach =
        fineness_for(count(triangles)) * std::min(finest_motion, finest_share * usual.size);
    // No mass is added while a wave takes four steps for a cell (Courant, Friedrichs, Lewy 1928).
    const double way = std::max(settings.hierarchy ? reach : 0, usual.spacing / 4);
    const double mass = square(3 * way / usual.spacing) * usual.mass;  // That stretch then needs.
    const double interval = interval_for(usual.bounds, mass / 2);
    wave_speeds_[usual.bounds.fabric] = usual.wave_speed;
    resolution_ = std::min(resolution_, way);
    stride_ = std::min(stride_, interval);
    true_step_ = std::min({true_step_, way / usual.wave_speed,
                           interval_for(usual.bounds, (settings.hierarchy ? 4 : 1) * mass)});
  }
  if (!settings.step) true_step_ = std::max(true_step_, shortest_step);
  step_ = budget_ ? std::max(true_step_, longest_drive / *budget_) : true_step_;
  stride_ = std::min(stride_ / true_step_, longest_stride) * step_;
  const double way = std::ranges::max(wave_speeds_) * step_;
  resolution_ = settings.step ? way : std::max(resolution_, way);
}

// A little calms what a step cannot resolve. A fabric whose waves are slow has room for more,
// without more added mass than the others. That ends its ringing, as the accurate solver's long
// steps do.
double StepRule::dashpot(int fabric, double step) const {
  constexpr double least = 0.15;
  constexpr double longest = 2.5e-3;  // s
  if (wave_speeds_[fabric] == 0) return least;
  const double room = square(resolution_ / (wave_speeds_[fabric] * step_));
  return std::max(least, std::min((room * (1 + 2 * least) - 1) / 2, longest / step));
}

Steps StepRule::steps_in(double duration) const {
  Steps steps{.periods = parts_of(duration, std::max(longest_period, step_))};
  const double period = duration / steps.periods;
  steps.strides = parts_of(period, std::max(stride_, step_));
  steps.stride = parts_of(period / steps.strides, step_);
  // A stride of whole steps may be shorter than it is allowed to be. Then a plain step costs less.
  if (steps.stride == 2 && stride_ < 1.5 * step_) {
    steps = {steps.periods, parts_of(period, step_), 1};
  }
  while (budget_ && steps.total() > *budget_) {
    --(steps.stride > 1 ? steps.stride : (steps.strides > 1 ? steps.strides : steps.periods));
  }
  steps.rounds = std::min(steps.in_period(), parts_of(duration / steps.periods, round_));
  return steps;
}

}  // namespace muslin
