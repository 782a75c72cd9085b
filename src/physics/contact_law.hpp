#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "collision/contact.hpp"

namespace muslin {

// A spring that hardens with its load, and Coulomb friction. docs/theory.md has the equations.

/// The share of the range that no load closes. Sliding over a thinner gap would graze every ridge.
inline constexpr double core_share = 0.5;

/// With which a contact bears that force, in N, outside its core.
inline double hardening_for(const Contact& contact, double force) {
  return force / ((1 - core_share) * contact.range);
}

/// In N. It is defined at any gap, even a negative one.
inline double force_at(const Contact& contact, double gap) {
  return (contact.stiffness + contact.hardening) * std::max(contact.range - gap, 0.0);
}

/// A force in units of that which would close the whole range without hardening.
inline double load_of(const Contact& contact, double force) {
  return force / (contact.stiffness * contact.range);
}

Contact::Activity activity_at(const Contact& contact, std::span<const Vec3> points);

/// The energy of the spring and of friction, with derivatives by the separation.
struct ContactResponse {
  double energy = 0;
  Vec3 gradient;
  Mat3 hessian{};  ///< Positive semidefinite.
};
/// A spring that reaches a force at `play`, and keeps that force beyond. `span` projects on the
/// directions in which it acts, and the offset lies in those.
ContactResponse limited_spring(Vec3 offset, double force, double play, Mat3 span);

ContactResponse respond(const Contact& contact, std::span<const Vec3> points,
                        std::span<const Vec3> step_start);

/// The slip with which the next step begins.
Vec3 remaining_slip(const Contact& contact, std::span<const Vec3> points,
                    std::span<const Vec3> step_start);

/// On the first side of a contact, as a step has left it, N.
Vec3 force_with_friction(const Contact& contact);

}  // namespace muslin
