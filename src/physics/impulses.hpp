#pragma once

#include <span>

#include "model/solid_search.hpp"

namespace muslin {

/// A rigid, as impulses change its motion.
struct Mover {
  /// That of its point at an arm, m/s.
  [[nodiscard]] Vec3 velocity_at(Vec3 arm) const { return velocity + cross(spin, arm); }

  /// Gives it an impulse at an arm, in which friction is all that is not along the normal.
  void push(Vec3 arm, Vec3 normal, Vec3 impulse) {
    velocity += mobility * (force > 0 ? dot(impulse, normal) * normal : impulse);
    spin += turning * cross(arm, impulse);
  }

  Vec3 velocity;
  Vec3 spin;
  double mobility = 0;  ///< 1/kg
  Mat3 turning{};       ///< The inverse of its inertia; 0 for a jaw.
  double force = 0;     ///< The most with which a jaw's drive holds it to the wanted velocity, N.
  Vec3 wanted;
  Vec3 drive;  ///< The force that it does use, N.
};

/// Of the first side against the second, m/s.
Vec3 velocity_across(const SolidTouch& touch, std::span<const Mover> movers);

/// Changes the velocities so that no gap closes in a step, with Coulomb's friction and without
/// rebound, by projected Gauss-Seidel sweeps (Moreau 1994; Catto 2005). It starts from the forces
/// that the touches and drives have, and leaves theirs there.
void resolve(std::span<Mover> movers, std::span<SolidTouch> touches, double step);

}  // namespace muslin
