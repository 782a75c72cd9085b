#include "physics/impulses.hpp"

#include <algorithm>

namespace muslin {
namespace {

/// The speed that a touch gains along a direction, for each unit of impulse there, 1/kg.
double mobility_along(const SolidTouch& touch, std::span<const Mover> movers, Vec3 direction,
                      bool is_friction) {
  double sum = 0;
  for (int i = 0; i < 2; ++i) {
    if (touch.rigids[i] < 0) continue;
    const Mover& mover = movers[touch.rigids[i]];
    if (is_friction && mover.force > 0) continue;
    const Vec3 lever = cross(touch.arms[i], direction);
    sum += mover.mobility + dot(lever, mover.turning * lever);
  }
  return sum;
}

void apply(const SolidTouch& touch, Vec3 impulse, std::span<Mover> movers) {
  for (int i = 0; i < 2; ++i) {
    if (touch.rigids[i] < 0) continue;
    movers[touch.rigids[i]].push(touch.arms[i], touch.normal, (i == 0 ? 1 : -1) * impulse);
  }
}

/// The force of a cushion's dashpot at the step's end (Hunt and Crossley 1975). `free_speed` is
/// that of parting without it, and `yield` the speed that each newton adds.
double damping_of(double cushion, double free_speed, double yield) {
  // m/s. A weight that sinks in by a third of a millimetre is then damped critically.
  constexpr double speed_of_cushion = 0.025;
  return cushion * std::max(-free_speed / (speed_of_cushion + cushion * yield), -1.0);
}

/// Returns by how much that changed its speed, m/s.
double relax(SolidTouch& touch, std::span<Mover> movers, double step) {
  const Vec3 velocity = velocity_across(touch, movers);
  const double speed = dot(velocity, touch.normal);
  const double lack = std::min(-touch.gap / step, parting_speed) - speed;
  if (lack <= 0 && touch.force == Vec3{} && touch.cushion == 0) return 0;
  const double mobility = mobility_along(touch, movers, touch.normal, false);
  const double earlier = dot(touch.force, touch.normal);
  const double yield = mobility * step;
  const double pressing =
      std::max(earlier + lack / yield, damping_of(touch.cushion, speed - yield * earlier, yield));

  Vec3 force = pressing * touch.normal;
  if (touch.friction > 0) {
    const auto [u, v] = perpendiculars(touch.normal);
    const double sliding =
        mobility_along(touch, movers, u, true) + mobility_along(touch, movers, v, true);
    if (sliding > 0) {
      force += at_most(reject(touch.force - velocity / (sliding * step), touch.normal),
                       touch.friction * pressing);
    }
  }
  const Vec3 impulse = step * (force - std::exchange(touch.force, force));
  apply(touch, impulse, movers);
  return mobility * norm(impulse);
}

double relax_drive(Mover& jaw, double step) {
  const Vec3 drive =
      at_most(jaw.drive + (jaw.wanted - jaw.velocity) / (jaw.mobility * step), jaw.force);
  const Vec3 change = step * jaw.mobility * (drive - std::exchange(jaw.drive, drive));
  jaw.velocity += change;
  return norm(change);
}

}  // namespace

Vec3 velocity_across(const SolidTouch& touch, std::span<const Mover> movers) {
  const auto of_side = [&](int i) {
    return touch.rigids[i] < 0 ? Vec3{} : movers[touch.rigids[i]].velocity_at(touch.arms[i]);
  };
  return touch.carried + of_side(0) - of_side(1);
}

void resolve(std::span<Mover> movers, std::span<SolidTouch> touches, double step) {
  constexpr int most_sweeps = 20;
  const double tolerance = 1e-3 * standard_gravity * step;  // m/s
  for (Mover& mover : movers) mover.velocity += step * mover.mobility * mover.drive;
  for (const SolidTouch& touch : touches) {
    if (touch.force != Vec3{}) apply(touch, step * touch.force, movers);
  }
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    double change = 0;
    for (Mover& mover : movers) {
      if (mover.force > 0) change = std::max(change, relax_drive(mover, step));
    }
    for (SolidTouch& touch : touches) change = std::max(change, relax(touch, movers, step));
    if (change < tolerance) break;
  }
}

}  // namespace muslin
