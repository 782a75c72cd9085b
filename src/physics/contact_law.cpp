#include "physics/contact_law.hpp"

#include <algorithm>

namespace muslin {
namespace {

// Friction holds as a spring up to this shear, then slides. A smoothed Coulomb law would creep.
constexpr double sticking_shear = 1e-4;  // m

// The share of the range that no load closes. Sliding over a thinner gap would graze every ridge.
constexpr double core_share = 0.25;

Vec3 shear_of(const Contact& contact, std::span<const Vec3> points,
              std::span<const Vec3> step_start) {
  return reject(contact.slip + separation(contact, points) - separation(contact, step_start),
                contact.normal);
}

}  // namespace

double gap_under_load(const Contact& contact) {
  return contact.range * (core_share + (1 - core_share) / (1 + load_of(contact)));
}

ContactSpring spring_of(const Contact& contact) {
  const double stiffness = contact.stiffness * square(1 + load_of(contact)) / (1 - core_share);
  return {.stiffness = stiffness, .free_gap = gap_under_load(contact) + contact.force / stiffness};
}

Contact::Activity activity_at(const Contact& contact, std::span<const Vec3> points) {
  const double gap = gap_of(contact, points);
  if (gap < spring_of(contact).free_gap) return Contact::Activity::pushing;
  return contact.force > 0 && gap < contact.range ? Contact::Activity::reaching
                                                  : Contact::Activity::loose;
}

ContactResponse respond(const Contact& contact, std::span<const Vec3> points,
                        std::span<const Vec3> step_start) {
  if (contact.activity == Contact::Activity::loose) return {};
  const ContactSpring spring = spring_of(contact);
  const double gap = gap_of(contact, points);
  const double force = contact.activity == Contact::Activity::reaching
                           ? spring.stiffness * (spring.free_gap - gap)
                           : spring.force(gap);
  const Mat3 along_normal = outer(contact.normal, contact.normal);
  ContactResponse response{.energy = square(force) / (2 * spring.stiffness),
                           .gradient = -force * contact.normal};
  response.hessian = spring.stiffness * along_normal;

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
