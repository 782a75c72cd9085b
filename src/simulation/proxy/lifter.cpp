#include "simulation/proxy/lifter.hpp"

#include <algorithm>

#include "collision/sweep.hpp"

namespace muslin {
namespace {

/// Half the gap is enough here, and it leaves cloth that rests on a collider as it is.
Surfaces with_half_gaps(Surfaces surfaces) {
  for (Body& body : surfaces.bodies) body.self_contact = false;
  for (ContactMaterial& material : surfaces.materials) material.gap /= 2;
  return surfaces;
}

}  // namespace

Lifter::Lifter(Surfaces surfaces)
    : surfaces_(with_half_gaps(std::move(surfaces))),
      pairs_(surfaces_),
      exemptions_(surfaces_.cloth_points) {}

void Lifter::lift(std::vector<Vec3> feet, const std::vector<Vec3>& colliders,
                  std::vector<Vec3>& cloth) {
  if (!surfaces_.can_touch()) return;
  const int size = count(cloth);
  feet.insert(feet.end(), colliders.begin(), colliders.end());
  cloth.insert(cloth.end(), colliders.begin(), colliders.end());
  const std::vector<Contact> contacts = sweep(surfaces_, pairs_, feet, cloth, exemptions_).contacts;
  const std::vector<Vec3> wanted = cloth;
  constexpr int passes = 8;
  for (int pass = 0; pass < passes; ++pass) {
    for (const Contact& contact : contacts) {
      const double lack = contact.range - gap_of(contact, cloth);
      if (lack <= 0) continue;
      double mobility = 0;
      for (int i = 0; i < 4; ++i) {
        if (contact.pair.points[i] < size) mobility += square(contact.weights[i]);
      }
      for (int i = 0; i < 4; ++i) {
        const int point = contact.pair.points[i];
        if (point < size) cloth[point] += lack / mobility * contact.weights[i] * contact.normal;
      }
    }
  }
  cloth.resize(size);
  // In a pinch there is no way out, and no vertex is to go further than back to the proxy.
  for (int point = 0; point < size; ++point) {
    const Vec3 shift = cloth[point] - wanted[point];
    const double most = norm(wanted[point] - feet[point]) + 4 * surfaces_.materials[point].gap;
    if (norm(shift) > most) cloth[point] = wanted[point] + most * normalized(shift);
  }
}

}  // namespace muslin
