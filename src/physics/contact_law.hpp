#pragma once

#include <span>
#include <vector>

#include "collision/contact.hpp"

namespace muslin {

// A barrier with Coulomb friction. docs/theory.md has the equations.

/// The gap at which the contact bears its estimated force. It falls toward a quarter of the range.
double gap_under_load(const Contact& contact);

/// The tangent of that law at the estimated force: a spring that is defined at any gap, even a
/// negative one.
struct ContactSpring {
  double stiffness = 0;
  double free_gap = 0;

  [[nodiscard]] double force(double gap) const {
    return gap < free_gap ? stiffness * (free_gap - gap) : 0;
  }
};
ContactSpring spring_of(const Contact& contact);

/// The estimated force, in units of the force that closes the gap halfway to its least.
inline double load_of(const Contact& contact) {
  return contact.force / (contact.stiffness * contact.range);
}

Contact::Activity activity_at(const Contact& contact, std::span<const Vec3> points);

/// The energy of the spring and of friction, with derivatives by the separation.
struct ContactResponse {
  double energy = 0;
  Vec3 gradient;
  Mat3 hessian{};  ///< Positive semidefinite.
};
ContactResponse respond(const Contact& contact, std::span<const Vec3> points,
                        std::span<const Vec3> step_start);

/// The slip with which the next step begins.
Vec3 remaining_slip(const Contact& contact, std::span<const Vec3> points,
                    std::span<const Vec3> step_start);

/// The force on each point, with friction, of contacts as a step has left them at these points.
std::vector<Vec3> contact_forces(std::span<const Contact> contacts, std::span<const Vec3> points);

}  // namespace muslin
