#include "solvers/realtime/contact/moving_rigids.hpp"

#include <algorithm>

#include "solvers/realtime/contact/penalty.hpp"

namespace muslin {
namespace {

/// m/s2. A jaw has the least mass with which its touches can be stiff enough to bear its force.
double jaw_acceleration(double step) {
  constexpr double sinking = 1.5e-4;  // m
  return sinking * contact_spring(static_cast<float>(step)) / square(step);
}

/// Calls visit(rigid, its burdens) for each that has some.
void for_each_rigid(std::span<const Burden> burdens, const auto& visit) {
  while (!burdens.empty()) {
    const int rigid = burdens[0].rigid;
    const auto end = std::ranges::upper_bound(burdens, rigid, {}, &Burden::rigid);
    visit(rigid, std::span(burdens.begin(), end));
    burdens = {end, burdens.end()};
  }
}

}  // namespace

MovingRigids::MovingRigids(const Surfaces& surfaces, std::span<const Rigid> rigids)
    : search(surfaces, rigids),
      surfaces_(surfaces),
      rigids_(rigids),
      rigids_at_(surfaces.body_of.size(), -1),
      clamps_(surfaces),
      movers_(rigids.size()),
      shares_(rigids.size()) {
  for (int i = 0; i < count(rigids); ++i) {
    std::ranges::fill(
        surfaces.part_of(std::span(rigids_at_).subspan(surfaces.cloth_points), rigids[i].collider),
        i);
  }
}

void MovingRigids::begin(const Drive& drive, Vec3 origin, float step) {
  colliders_ = drive.colliders;
  gravity_ = drive.gravity;
  origin_ = origin;
  duration_ = drive.duration;
  step_ = step;
  kept_ = std::exp(-drive.drag_rate * step);
  for (int i = 0; i < count(rigids_); ++i) {
    const Rigid& own = rigids_[i];
    movers_[i] = {.mobility = own.is_jaw() ? jaw_acceleration(step) / own.force : 1 / own.mass,
                  .force = own.force};
  }
}

void MovingRigids::place(float time, Particles& particles, Solids& solids) const {
  for (int i = 0; i < count(rigids_); ++i) {
    const int collider = rigids_[i].collider;
    const RigidState& state = states[i];
    const Affine map = displacement(rigids_[i], state);
    const Vec3 middle = rigids_[i].centre + state.shift;
    const auto own = [&](std::vector<Float3>& all) {
      return surfaces_.part_of(std::span(all).subspan(particles.cloth), collider);
    };
    const std::span<Float3> points = own(particles.points);
    const std::span<Float3> velocities = own(particles.velocities);
    const std::span<const Vec3> from = surfaces_.part_of(colliders_[0], collider);
    const std::span<const Vec3> to = surfaces_.part_of(colliders_[1], collider);
    for (int k = 0; k < count(points); ++k) {
      const Vec3 point = map(lerp(from[k], to[k], time / duration_));
      points[k] = narrowed(point - origin_);
      velocities[k] = narrowed((to[k] - from[k]) / duration_ + state.velocity +
                               cross(state.spin, point - middle));
    }
    solids.displace(surfaces_.cloths + collider, {map.linear, map(origin_) - origin_},
                    middle - origin_, state, time);
  }
}

Vec3 MovingRigids::arm_to(int rigid, Float3 place) const {
  return origin_ + widened(place) - rigids_[rigid].centre - states[rigid].shift;
}

void MovingRigids::list_burdens(const RoundTouches& cloth, const Particles& particles) {
  burdens_.clear();
  is_held_ = std::ranges::any_of(particles.is_pinned, std::identity());
  for (const int share : cloth.busy) {
    const Touches& own = cloth.shares[share].touches;
    for (int touch = 0; touch < own.size(); ++touch) {
      const int point = last_point_of(own, touch);
      const int rigid = rigids_at_[point];
      is_held_ = is_held_ || (rigid < 0 && point >= particles.cloth);
      if (rigid < 0) continue;
      const Bearing bearing(own, touch, particles);
      const Vec3 arm = arm_to(rigid, bearing.place);
      const Float3 carried =
          Touches::get(own.batches[touch / batch_size].carried, touch % batch_size);
      burdens_.push_back({share, touch, rigid, bearing, arm,
                          carried - bearing.sign * narrowed(movers_[rigid].velocity_at(arm))});
    }
  }
  std::ranges::sort(burdens_, {},
                    [](const Burden& own) { return std::tie(own.rigid, own.share, own.touch); });
}

/// The root of a bound on the rigid's mobility there, in any direction.
double MovingRigids::reach_of(const Burden& burden) const {
  const Mover& mover = movers_[burden.rigid];
  const Mat3 lever = crossing(burden.arm);
  const Mat3 turning = transposed(lever) * mover.turning * lever;
  return std::sqrt(mover.mobility + std::sqrt(trace(turning * turning)));
}

// This is the rigid's part of Gershgorin's bound. It has no membrane to share Verlet's limit with,
// so it counts for less than a particle.
void MovingRigids::soften(const RoundTouches& cloth) {
  constexpr double share = 0.4;
  for_each_rigid(burdens_, [&](int /*rigid*/, std::span<const Burden> burdens) {
    const auto mass_of = [&](const Burden& own) -> float& {
      return cloth.shares[own.share].touches.batches[own.touch / batch_size].masses[own.touch %
                                                                                    batch_size];
    };
    double load = 0;
    for (const Burden& own : burdens) {
      // A touch on a pin has no bound of its own.
      const double mobility = square(reach_of(own));
      mass_of(own) = static_cast<float>(std::min<double>(mass_of(own), 1 / mobility));
      load += mass_of(own) * mobility;
    }
    for (const Burden& own : burdens) mass_of(own) /= static_cast<float>(1 + share * load);
  });
}

void MovingRigids::begin_round(Round round, const RoundTouches& cloth, const Particles& particles) {
  ends_.clear();
  for (int i = 0; i < count(rigids_); ++i) {
    movers_[i].velocity = states[i].velocity;
    movers_[i].spin = states[i].spin;
    if (!rigids_[i].is_jaw()) movers_[i].turning = inverse(inertia_at(rigids_[i], states[i].turn));
    ends_.push_back(coasted(states[i], round.length()));
  }
  search.find({colliders_,
               {round.time / duration_, (round.time + round.length()) / duration_},
               {states, ends_},
               round.length()},
              touches);
  true_touches_ = touches.size();
  clamped_.clear();
  list_burdens(cloth, particles);
  soften(cloth);
}

void MovingRigids::add_clamp(const Clamp& clamp) {
  const std::array sides{&clamp.burden->bearing, &clamp.wall};
  SolidTouch touch{.place = origin_ + widened(sides[0]->place),
                   .normal = normalized(widened(sides[0]->normal)),
                   .gap = std::max(clamp.slack, 0.0F)};
  for (int i = 0; i < 2; ++i) {
    touch.colliders[i] = surfaces_.body_of[sides[i]->point] - surfaces_.cloths;
    const int rigid = touch.rigids[i] = rigids_at_[sides[i]->point];
    Vec3 velocity = widened(sides[i]->velocity);
    if (rigid >= 0) {
      touch.arms[i] = arm_to(rigid, sides[i]->place);
      velocity = velocity - movers_[rigid].velocity_at(touch.arms[i]);
    }
    touch.carried += (i == 0 ? 1 : -1) * velocity;
  }
  touches.push_back(touch);
  clamped_.push_back(clamp.burden);
}

// Ballast would keep a part of the momentum that a body gives to cloth. So what lies around a body
// counts as a part of that body's own mass, and all of it does if nothing else holds the cloth.
void MovingRigids::lend_ballast(int rigid, const Particles& particles, const Ballast& ballast) {
  const Rigid& body = rigids_[rigid];
  double left = body.mass;
  for (int i = 0; i < particles.cloth && left > 0; ++i) {
    const double mass = std::min<double>(ballast.excess(i), left);
    if (mass <= 0 || particles.is_pinned[i]) continue;
    const Vec3 arm = arm_to(rigid, particles.points[i]);
    const bool is_near = norm(arm) < 2 * body.radius;
    if (!is_near && is_held_) continue;
    loans_.push_back({rigid, i, mass, is_near ? arm : Vec3{}, particles.velocities[i]});
    left -= mass;
  }
}

void MovingRigids::end_round(const Particles& particles, Ballast& ballast) {
  // Ballast beyond what takes the load off the clamps would fling the rigid.
  constexpr double creep = 1.02;
  for (const auto [particle, rigid] : in_clamps_) {
    const Shares& own = shares_[rigid];
    ballast.restrain(particle, static_cast<float>(creep + own.clamps / (own.cloth + 1e-12)));
  }
  touches.resize(true_touches_);
  for (const auto& [rigid, particle, mass, arm, velocity] : loans_) {
    const Vec3 impulse = mass * widened(particles.velocities[particle] - velocity);
    states[rigid].velocity += movers_[rigid].mobility * impulse;
    states[rigid].spin += movers_[rigid].turning * cross(arm, impulse);
  }
  loans_.clear();
}

void MovingRigids::find_clamps(const RoundTouches& cloth, const Particles& particles,
                               Ballast& ballast) {
  for (const auto [particle, rigid] : in_clamps_) ballast.restrain(particle, INFINITY);
  in_clamps_.clear();
  std::ranges::fill(shares_, Shares{});
  for_each_rigid(burdens_, [&](int rigid, std::span<const Burden> burdens) {
    const std::span<const Clamp> clamps = clamps_.find(burdens, cloth, particles);
    if (clamps.empty()) return lend_ballast(rigid, particles, ballast);
    for (const Clamp& clamp : clamps) add_clamp(clamp);
    for (const int particle : clamps_.reached()) {
      ballast.allow(particle, static_cast<float>(1 / movers_[rigid].mobility));
      in_clamps_.push_back({particle, rigid});
    }
  });
}

void MovingRigids::take_step(const RoundTouches& cloth, ContactForces& impulses) {
  for (const Burden& own : burdens_) {
    const Vec3 force = widened(cloth.deliveries[own.share].forces[own.touch]);
    movers_[own.rigid].push(own.arm, widened(own.bearing.normal), step_ * own.bearing.sign * force);
    shares_[own.rigid].cloth += std::abs(dot(force, widened(own.bearing.normal)));
  }
  for (int i = 0; i < count(rigids_); ++i) {
    Mover& mover = movers_[i];
    if (rigids_[i].is_jaw()) {
      const double braking_time = std::max(jaw_speed / jaw_acceleration(step_), 2 * step_);
      mover.wanted = at_most(-1 / braking_time * states[i].shift, jaw_speed);
    } else {
      mover.velocity = kept_ * mover.velocity + step_ * gravity_;
      mover.spin = kept_ * mover.spin;
    }
  }
  for (int i = 0; i < count(clamped_); ++i) {
    const Burden& own = *clamped_[i];
    touches[true_touches_ + i].cushion = std::max(
        own.bearing.sign * dot(cloth.deliveries[own.share].forces[own.touch], own.bearing.normal),
        0.0F);
  }
  resolve(movers_, touches, step_);
  for (const SolidTouch& clamp : std::span(touches).subspan(true_touches_)) {
    for (const int rigid : clamp.rigids) {
      if (rigid >= 0) shares_[rigid].clamps += std::max(dot(clamp.force, clamp.normal), 0.0);
    }
  }
  for (SolidTouch& touch : touches) {
    touch.gap += step_ * dot(touch.normal, velocity_across(touch, movers_));
    if (!impulses.by_body.empty()) impulses.add(surfaces_, touch, step_ * touch.force);
  }
  for (int i = 0; i < count(rigids_); ++i) {
    states[i].velocity = movers_[i].velocity;
    states[i].spin = at_most(movers_[i].spin, fastest_spin);
    states[i] = tumbled(rigids_[i], states[i], step_);
    movers_[i].spin = states[i].spin;
  }
  for (const Burden& own : burdens_) {
    Touches::set(
        cloth.shares[own.share].touches.batches[own.touch / batch_size].carried,
        own.touch % batch_size,
        own.carried + own.bearing.sign * narrowed(movers_[own.rigid].velocity_at(own.arm)));
  }
}

}  // namespace muslin
