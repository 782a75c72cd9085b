#include "solvers/realtime/contact/contacts.hpp"

namespace muslin {
namespace {

constexpr double safe_travel = 0.5;  // Of the cloth's spacing, in a step.
constexpr float listed_travel = 2;   // The same, in the life of a list.
constexpr float shortest_life = 3;   // Of a list, in steps.
constexpr double safe_gaps = 3;      // The most travel in a step, however coarse the cloth.
constexpr int usual_passes = 2;
constexpr int urgent_passes = 6;  // Where something would cross in this step.

PointMotion motion_of(const Particles& particles) {
  return {particles.positions, particles.velocities};
}

/// A remedy's gap is linear in its points.
Touch touch_of(const Contact& remedy, std::span<const Float3> places) {
  Touch touch{.points = remedy.pair.points,
              .normal = narrowed(remedy.normal),
              .range = static_cast<float>(remedy.range)};
  for (int i = 0; i < 4; ++i) {
    touch.weights[i] = remedy.weights[i];
    touch.gap +=
        touch.weights[i] * dot(touch.normal, places[touch.points[i]] - places[touch.points[0]]);
  }
  return touch;
}

}  // namespace

Contacts::Contacts(Surfaces surfaces)
    : surfaces_(std::move(surfaces)),
      solids_(surfaces_),
      list_(surfaces_, solids_.bodies()),

      exemptions_(surfaces_.cloth_points) {}

double Contacts::safe_step(const Particles& particles) const {
  return std::min(safe_travel * list_.spacing(), safe_gaps * list_.widest_range()) /
         list_.top_speed(motion_of(particles));
}

void Contacts::begin_frame(const Particles& particles, std::span<const Vec3> from,
                           std::span<const Vec3> to, double duration) {
  solids_.begin_frame(from, to, duration);
  duration_ = duration;
  listed_at_ = 0;
  list_.forget_touches();
  for (int i = 0; i < particles.cloth; ++i) exemptions_[i].held = particles.inverse_masses[i] == 0;
}

void Contacts::look_ahead(const Particles& particles, float time, float step) {
  const float age = time - listed_at_;
  if (time > 0 &&
      (age < (shortest_life - 0.5F) * step || list_.covers(motion_of(particles), age, step))) {
    return;
  }
  float horizon = listed_travel * list_.spacing() / list_.top_speed(motion_of(particles));
  if (time > 0) horizon = std::min(horizon, 1.5F * age);  // Paths hold about as long as the last.
  listed_at_ = time;
  list_.make(
      motion_of(particles),
      std::min<float>(duration_ - time, std::max(std::ceil(horizon / step), shortest_life) * step),
      exemptions_);
}

void Contacts::collide(Particles& particles, float time, Impact impact) {
  const std::span<PairList::Share> shares = list_.shares();
  list_.touch(particles.ends,
              [&](int index) { prepare(shares[index].touches, particles, impact); });
  for (int i = 0; i < count(remedies_); ++i) {
    remedies_[i] = touch_of(tangles_.remedies[i], particles.ends);
  }
  push_apart(remedies_, particles, impact.step);
  const bool is_urgent = std::ranges::any_of(shares, &PairList::Share::has_crossing);
  for (int pass = is_urgent ? urgent_passes : usual_passes; pass > 0; --pass) {
    for (PairList::Share& share : shares) {
      if (share.has_crossing || pass <= usual_passes) resolve(share.touches, particles);
    }
    solids_.resolve(time + impact.step, impact, particles);
  }
  if (particles.impulses.empty()) return;
  for (const PairList::Share& share : shares) {
    for (const Touch& touch : share.touches) {
      const Float3 impulse = touch.mass * (touch.push * touch.normal + touch.drag);
      for (int i = 0; i < 4 && touch.push > 0; ++i) {
        Float3& sum = particles.impulses[touch.points[i]];
        sum = sum + touch.weights[i] * impulse;
      }
    }
  }
}

const std::vector<Crossing>& Contacts::inspect(const Particles& particles,
                                               std::span<const Vec3> colliders) {
  tangles_.crossings.clear();
  remedies_.clear();
  std::ranges::fill(exemptions_, Exemption{});
  solids_.begin_frame(colliders, colliders, 1);
  if (list_.anything_crosses(particles.positions) || solids_.hold_cloth(particles)) {
    std::vector<Vec3> points(particles.cloth);
    std::transform(particles.positions.begin(), particles.positions.begin() + particles.cloth,
                   points.begin(), widened);
    points.insert(points.end(), colliders.begin(), colliders.end());
    if (!exact_search_) exact_search_.emplace(surfaces_);
    tangles_ = find_tangles(surfaces_, *exact_search_, points, exemptions_);
    remedies_.resize(tangles_.remedies.size());
  }
  return tangles_.crossings;
}

}  // namespace muslin
