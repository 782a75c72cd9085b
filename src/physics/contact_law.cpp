#include "physics/contact_law.hpp"

#include <algorithm>

namespace muslin {
namespace {

// Friction holds as a spring up to this shear, then slides. A smoothed Coulomb law would creep.
constexpr double sticking_shear = 1e-4;  // m

Vec3 shear_of(const Contact& contact, std::span<const Vec3> points,
              std::span<const Vec3> step_start) {
  return reject(contact.slip + separation(contact, points) - separation(contact, step_start),
                contact.normal);
}

}  // namespace

Contact::Activity activity_at(const Contact& contact, std::span<const Vec3> points) {
  if (gap_of(contact, points) < contact.range) return Contact::Activity::pushing;
  return contact.force > 0 ? Contact::Activity::reaching : Contact::Activity::loose;
}

ContactResponse limited_spring(Vec3 offset, double force, double play, Mat3 span) {
  const double length = norm(offset);
  const double secant = force / std::max(length, play);
  if (length <= play) return {secant * square(length) / 2, secant * offset, secant * span};
  constexpr double kept = 0.2;  // Of the secant along the offset, lest Newton overshoot a stop.
  span = span + (kept - 1) / square(length) * outer(offset, offset);
  return {force * (length - play / 2), secant * offset, secant * span};
}

ContactResponse respond(const Contact& contact, std::span<const Vec3> points,
                        std::span<const Vec3> step_start) {
  if (contact.activity == Contact::Activity::loose) return {};
  const double stiffness = contact.stiffness + contact.hardening;
  const double gap = gap_of(contact, points);
  const double force = contact.activity == Contact::Activity::reaching
                           ? stiffness * (contact.range - gap)
                           : force_at(contact, gap);
  const Mat3 along_normal = outer(contact.normal, contact.normal);
  ContactResponse response{.energy = square(force) / (2 * stiffness),
                           .gradient = -force * contact.normal,
                           .hessian = stiffness * along_normal};

  const double limit = contact.friction * contact.force;
  if (limit == 0) return response;
  const ContactResponse friction = limited_spring(shear_of(contact, points, step_start), limit,
                                                  sticking_shear, scaling(1) + -1 * along_normal);
  return {response.energy + friction.energy, response.gradient + friction.gradient,
          response.hessian + friction.hessian};
}

Vec3 remaining_slip(const Contact& contact, std::span<const Vec3> points,
                    std::span<const Vec3> step_start) {
  const Vec3 shear = shear_of(contact, points, step_start);
  return sticking_shear / std::max(norm(shear), sticking_shear) * shear;
}

Vec3 force_with_friction(const Contact& contact) {
  return contact.force * (contact.normal - contact.friction / sticking_shear * contact.slip);
}

}  // namespace muslin
