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
  const Vec3 shear = shear_of(contact, points, step_start);
  const double length = norm(shear);
  const double secant = limit / std::max(length, sticking_shear);
  Mat3 shape = scaling(1) + -1 * along_normal;
  if (length > sticking_shear) {
    constexpr double kept = 0.2;  // Of the secant along the slide, lest Newton overshoot a stop.
    shape = shape + (kept - 1) / square(length) * outer(shear, shear);
    response.energy += limit * (length - sticking_shear / 2);
  } else {
    response.energy += secant * square(length) / 2;
  }
  response.gradient += secant * shear;
  response.hessian = response.hessian + secant * shape;
  return response;
}

Vec3 remaining_slip(const Contact& contact, std::span<const Vec3> points,
                    std::span<const Vec3> step_start) {
  const Vec3 shear = shear_of(contact, points, step_start);
  return sticking_shear / std::max(norm(shear), sticking_shear) * shear;
}

std::vector<Vec3> contact_forces(std::span<const Contact> contacts, std::span<const Vec3> points) {
  std::vector<Vec3> by_point(points.size());
  for (Contact contact : contacts) {
    contact.activity = Contact::Activity::pushing;
    const Vec3 friction = reject(respond(contact, points, points).gradient, contact.normal);
    const Vec3 force = contact.force * contact.normal - friction;
    for (int i = 0; i < 4; ++i) by_point[contact.pair.points[i]] += contact.weights[i] * force;
  }
  return by_point;
}

}  // namespace muslin
