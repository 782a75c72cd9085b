#include "solvers/realtime/contact/impulses.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solvers/realtime/contact/impulses.cpp"
#include <hwy/foreach_target.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

constexpr float recovery = 0.2F;          // The share of an overlap that is undone in a step.
constexpr float fastest_recovery = 0.5F;  // m/s
constexpr float slowest_bounce = 0.1F;    // m/s; or resting cloth would tremble.

/// The slowest that the sides may part, given their gap at the step's end and their speed.
HWY_INLINE Floats least_speed(Floats gap, Floats range, Floats speed, Impact impact) {
  const Floats exact = speed + (range - gap) * all(1 / impact.step);
  const Floats least = hn::Min(hn::Min(exact, all(recovery) * exact), all(fastest_recovery));
  if (impact.restitution == 0) return least;
  return hn::IfThenElse(hn::And(gap < range, speed < all(-slowest_bounce)),
                        hn::Max(least, all(-impact.restitution) * speed), least);
}

HWY_INLINE float dot(Point a, Point b) { return hn::GetLane(hn::SumOfLanes(PointTag(), a * b)); }

/// Coulomb's cone.
HWY_INLINE Point limited(Point drag, float most) {
  const float size = std::sqrt(dot(drag, drag)) + 1e-20F;
  return std::min(most / size, 1.0F) * drag;
}

HWY_INLINE Point velocity_of(const Touch& touch, const Float3* velocities) {
  const auto part = [&](int i)
                        HWY_ATTR { return touch.weights[i] * load(velocities[touch.points[i]]); };
  return (part(0) + part(1)) + (part(2) + part(3));
}

void prepare_all(std::span<Touch> touches, const Particles& particles, Impact impact) {
  for (Touch& touch : touches) {
    float inverse_mass = 0;
    for (int i = 0; i < 4; ++i) {
      inverse_mass +=
          touch.weights[i] * touch.weights[i] * particles.inverse_masses[touch.points[i]];
    }
    // Beside a pin, a free point with a tiny weight would be flung away.
    float lightest = 0;
    for (const int point : touch.points) {
      lightest = std::max(lightest, particles.inverse_masses[point]);
    }
    touch.mass = lightest > 0 ? 1 / std::max(inverse_mass, 0.05F * lightest) : 0;
    const float speed = dot(load(touch.normal), velocity_of(touch, particles.velocities.data()));
    touch.least_speed =
        hn::GetLane(least_speed(all(touch.gap), all(touch.range), all(speed), impact));
  }
}

void resolve_all(std::span<Touch> touches, Particles& particles) {
  Float3* velocities = particles.velocities.data();
  const float* inverse_masses = particles.inverse_masses.data();
  for (Touch& touch : touches) {
    const Point normal = load(touch.normal);
    const Point velocity = velocity_of(touch, velocities);
    const float speed = dot(normal, velocity);
    const float push = std::max(touch.push + touch.least_speed - speed, 0.0F);
    if (push == 0 && touch.push == 0) continue;
    const Point drag =
        limited(load(touch.drag) - (velocity - speed * normal), touch.friction * push);
    const Point impulse = touch.mass * ((push - touch.push) * normal + (drag - load(touch.drag)));
    touch.push = push;
    store(drag, touch.drag);
    HWY_UNROLL(4) for (int i = 0; i < 4; ++i) {
      Float3& own = velocities[touch.points[i]];
      store(load(own) + touch.weights[i] * inverse_masses[touch.points[i]] * impulse, own);
    }
  }
}

struct Distance {
  Floats gap;
  Vectors normal;
};

/// The offsets are from the solid's point.
HWY_INLINE Distance distance_to(const Solid& solid, const Vectors& offsets) {
  const Vectors axis = all(solid.axis);
  if (solid.radius == 0) return {dot(axis, offsets), axis};
  const Floats along = dot(offsets, axis) * all(1 / (dot(solid.axis, solid.axis) + 1e-20F));
  const Vectors away = offsets - clamped(along, 0, 1) * axis;
  const Floats length = hn::Sqrt(dot(away, away) + all(1e-20F));
  return {length - all(solid.radius), all(1) / length * away};
}

/// Of the particles of a run, whose velocities change so.
Float3 tally(const Vectors& changes, int run, Particles& particles) {
  std::array<Float3, width> own;
  store_run(changes, own.data());
  Float3 sum;
  for (int i = 0; i < width; ++i) {
    if (particles.inverse_masses[run + i] == 0) continue;
    const Float3 impulse = 1 / particles.inverse_masses[run + i] * own[i];
    particles.impulses[run + i] = particles.impulses[run + i] + impulse;
    sum = sum + impulse;
  }
  return sum;
}

HWY_FLATTEN Float3 resolve_solid(const Solid& solid, const Clearances& clearances, Impact impact,
                                 Particles& particles) {
  Float3 given;
  const Floats curvature = all(solid.radius > 0 ? 1 / solid.radius : 0);
  for (int run = 0; run < particles.cloth; run += width) {
    const Vectors velocity = load_run(&particles.velocities[run]);
    const Vectors offsets =
        load_run(&particles.positions[run]) - all(solid.point) + all(impact.step) * velocity;
    const auto [gap, normal] = distance_to(solid, offsets);
    const Floats range = hn::LoadU(Tag(), &clearances.gaps[run]) +
                         curvature * hn::LoadU(Tag(), &clearances.spans[run]);
    const Mask touches =
        hn::And(gap<range, hn::LoadU(Tag(), &particles.inverse_masses[run])> all(0));
    if (hn::AllFalse(Tag(), touches)) continue;
    const Vectors relative = velocity - all(solid.velocity) - cross(all(solid.spin), offsets);
    const Floats speed = dot(normal, relative);
    const Floats push = hn::IfThenElseZero(
        touches, hn::Max(least_speed(gap, range, speed, impact) - speed, all(0)));
    const Vectors slip = relative - speed * normal;
    const Floats friction = all(solid.friction) * hn::LoadU(Tag(), &clearances.bare_shares[run]) +
                            hn::LoadU(Tag(), &clearances.painted_frictions[run]);
    const Floats grip = hn::Min(friction * push / hn::Sqrt(dot(slip, slip) + all(1e-30F)), all(1));
    store_run(velocity + push * normal - grip * slip, &particles.velocities[run]);
    if (!particles.impulses.empty()) {
      given = given + tally(push * normal - grip * slip, run, particles);
    }
  }
  return given;
}

HWY_FLATTEN bool solid_holds(const Solid& solid, const Particles& particles) {
  constexpr float rounding = 1e-5F;  // m
  for (int run = 0; run < particles.cloth; run += width) {
    const Floats gap =
        distance_to(solid, load_run(&particles.positions[run]) - all(solid.point)).gap;
    if (!hn::AllFalse(Tag(),
                      hn::And(gap < all(-rounding), hn::FirstN(Tag(), particles.cloth - run)))) {
      return true;
    }
  }
  return false;
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(prepare_all);
HWY_EXPORT(resolve_all);
HWY_EXPORT(resolve_solid);
HWY_EXPORT(solid_holds);

void prepare(std::span<Touch> touches, const Particles& particles, Impact impact) {
  HWY_DYNAMIC_DISPATCH(prepare_all)(touches, particles, impact);
}

void resolve(std::span<Touch> touches, Particles& particles) {
  HWY_DYNAMIC_DISPATCH(resolve_all)(touches, particles);
}

void push_apart(std::span<const Touch> touches, Particles& particles, float step) {
  constexpr float time_to_open = 0.02F;  // s
  constexpr float fastest = 1;           // m/s
  constexpr float hardest = 200;         // m/s2
  for (const Touch& touch : touches) {
    float speed = 0;
    for (int i = 0; i < 4; ++i) {
      speed += touch.weights[i] * dot(touch.normal, particles.velocities[touch.points[i]]);
    }
    if (touch.gap >= touch.range) continue;
    const float wanted = std::min((2 * touch.range - touch.gap) / time_to_open, fastest);
    const float push = std::clamp(wanted - speed, 0.0F, hardest * step);
    for (int i = 0; i < 4; ++i) {
      if (particles.inverse_masses[touch.points[i]] == 0) continue;
      Float3& velocity = particles.velocities[touch.points[i]];
      velocity = velocity + touch.weights[i] * push * touch.normal;
    }
  }
}

Float3 resolve(const Solid& solid, const Clearances& clearances, Impact impact,
               Particles& particles) {
  return HWY_DYNAMIC_DISPATCH(resolve_solid)(solid, clearances, impact, particles);
}

bool holds(const Solid& solid, const Particles& particles) {
  return HWY_DYNAMIC_DISPATCH(solid_holds)(solid, particles);
}

}  // namespace muslin
#endif
