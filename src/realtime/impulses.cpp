#include "realtime/impulses.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "realtime/impulses.cpp"
#include <hwy/foreach_target.h>

#include "realtime/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

constexpr float recovery = 0.2F;         // The share of an overlap that is undone in a step.
constexpr float fastest_recovery = 0.5F;  // m/s
constexpr float slowest_bounce = 0.1F;    // m/s; or resting cloth would tremble.

/// The slowest that the sides may part, given their gap at the step's end and their speed.
HWY_INLINE float least_speed(float gap, float range, float speed, Impact impact) {
  const float overlap = range - (gap - impact.step * speed);  // At the step's start.
  const float exact = overlap / impact.step;
  const float least = std::min(std::min(exact, recovery * exact), fastest_recovery);
  const bool bounces = impact.restitution > 0 && gap < range && speed < -slowest_bounce;
  return bounces ? std::max(least, -impact.restitution * speed) : least;
}

HWY_INLINE float dot(Point a, Point b) { return hn::GetLane(hn::SumOfLanes(PointTag(), a * b)); }

/// Coulomb's cone.
HWY_INLINE Point limited(Point drag, float most) {
  const float size = std::sqrt(dot(drag, drag)) + 1e-20F;
  return std::min(most / size, 1.0F) * drag;
}

HWY_INLINE Point velocity_of(const Touch& touch, const Float3* velocities) {
  const auto part = [&](int i) HWY_ATTR {
    return touch.weights[i] * load(velocities[touch.points[i]]);
  };
  return (part(0) + part(1)) + (part(2) + part(3));
}

void prepare_all(std::span<Touch> touches, const Particles& particles, Impact impact) {
  for (Touch& touch : touches) {
    float inverse_mass = 0;
    for (int i = 0; i < 4; ++i) {
      inverse_mass += touch.weights[i] * touch.weights[i] * particles.inverse_masses[touch.points[i]];
    }
    // Beside a pin, a free point with a tiny weight would be flung away.
    float lightest = 0;
    for (const int point : touch.points) {
      lightest = std::max(lightest, particles.inverse_masses[point]);
    }
    touch.mass = lightest > 0 ? 1 / std::max(inverse_mass, 0.05F * lightest) : 0;
    const float speed = dot(load(touch.normal), velocity_of(touch, particles.velocities.data()));
    touch.least_speed = least_speed(touch.gap, touch.range, speed, impact);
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
    const Point drag = limited(load(touch.drag) - (velocity - speed * normal), touch.friction * push);
    const Point impulse = touch.mass * ((push - touch.push) * normal + (drag - load(touch.drag)));
    touch.push = push;
    store(drag, touch.drag);
    HWY_UNROLL(4) for (int i = 0; i < 4; ++i) {
      Float3& own = velocities[touch.points[i]];
      store(load(own) + touch.weights[i] * inverse_masses[touch.points[i]] * impulse, own);
    }
  }
}

HWY_FLATTEN void resolve_solid(const HalfSpace& solid, std::span<const float> ranges, Impact impact, Particles& particles) {
  const Point normal = load(solid.normal);
  for (int run = 0; run < particles.cloth; run += width) {
    const Vectors offsets = load_run(&particles.positions[run]) - all(solid.point) +
                            all(impact.step) * load_run(&particles.velocities[run]);
    const Floats gaps = dot(all(solid.normal), offsets);
    const Bits touching{bits_of(gaps < hn::LoadU(Tag(), &ranges[run]))};
    if (touching.bits == 0) continue;
    const Batched<Float3> own = unpacked(all(solid.velocity) + cross(all(solid.spin), offsets));
    const Batched<float> gap = unpacked(gaps);
    for (const int lane : touching) {
      const int particle = run + lane;
      if (particles.inverse_masses[particle] == 0) continue;
      const Point velocity = load(particles.velocities[particle]) - load(own[lane]);
      const float speed = dot(normal, velocity);
      const float push =
          std::max(least_speed(gap[lane], ranges[particle], speed, impact) - speed, 0.0F);
      store(load(particles.velocities[particle]) + push * normal -
                limited(velocity - speed * normal, solid.friction * push),
            particles.velocities[particle]);
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(prepare_all);
HWY_EXPORT(resolve_all);
HWY_EXPORT(resolve_solid);

void prepare(std::span<Touch> touches, const Particles& particles, Impact impact) {
  HWY_DYNAMIC_DISPATCH(prepare_all)(touches, particles, impact);
}

void resolve(std::span<Touch> touches, Particles& particles) {
  HWY_DYNAMIC_DISPATCH(resolve_all)(touches, particles);
}

void resolve(const HalfSpace& solid, std::span<const float> ranges, Impact impact, Particles& particles) {
  HWY_DYNAMIC_DISPATCH(resolve_solid)(solid, ranges, impact, particles);
}

}  // namespace muslin
#endif
