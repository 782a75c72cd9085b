#include "solvers/realtime/contact/colliders.hpp"

#include "base/math.hpp"

namespace muslin {
namespace {

float length_of(Float3 a) { return std::sqrt(dot(a, a)); }

}  // namespace

MovingColliders::MovingColliders(int points)
    : starts_(points), velocities_(points), dents_of_(points, -1) {
  dents_.reserve(points);
}

void MovingColliders::begin(const std::array<std::span<const Vec3>, 2>& points, Vec3 origin,
                            double duration) {
  for_each_run(count(starts_), [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      starts_[i] = narrowed(points[0][i] - origin);
      velocities_[i] = narrowed((points[1][i] - points[0][i]) / duration);
    }
  });
}

void MovingColliders::place(float time, Particles& particles) const {
  const std::span points = std::span(particles.points).subspan(particles.cloth);
  const std::span velocities = std::span(particles.velocities).subspan(particles.cloth);
  for_each_run(count(starts_), [&](Run run) {
    for (int i = run.first; i < run.end; ++i) {
      points[i] = starts_[i] + time * velocities_[i];
      velocities[i] = velocities_[i];
    }
  });
  for (const auto& [point, depth, velocity] : dents_) {
    points[point] = points[point] + depth;
    velocities[point] = velocities[point] + velocity;
  }
}

void MovingColliders::heal(Round round) {
  int kept = 0;
  for (Dent dent : dents_) {
    dent.depth = dent.depth + round.length() * dent.velocity;
    const float depth = length_of(dent.depth);
    constexpr float closed = 1e-6F;  // m
    dents_of_[dent.point] = depth > closed ? kept : -1;
    if (depth <= closed) continue;
    // The next round may be up to twice as long.
    dent.velocity = -std::min(healing_speed / depth, 0.5F / round.length()) * dent.depth;
    dents_[kept++] = dent;
  }
  dents_.resize(kept);
}

void MovingColliders::press(int point, Float3 shift) {
  if (dents_of_[point] < 0) {
    dents_of_[point] = count(dents_);
    dents_.push_back({point});
  }
  Dent& dent = dents_[dents_of_[point]];
  dent.depth = dent.depth + shift;
}

void MovingColliders::slow(int point, float share) {
  if (dents_of_[point] < 0) return;
  Float3& velocity = dents_[dents_of_[point]].velocity;
  const float speed = length_of(velocity);
  if (speed > share * healing_speed) velocity = share * healing_speed / speed * velocity;
}

float MovingColliders::depth_at(int point) const {
  return dents_of_[point] < 0 ? 0 : length_of(dents_[dents_of_[point]].depth);
}

void MovingColliders::set_dents(std::span<const Dent> dents) {
  for (const Dent& dent : dents) {
    if (dent.point < 0 || dent.point >= count(starts_)) continue;
    press(dent.point, dent.depth);
    dents_[dents_of_[dent.point]].velocity = dent.velocity;
  }
}

}  // namespace muslin
