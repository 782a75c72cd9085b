#include "collision/forces.hpp"

namespace muslin {

ContactForces::ContactForces(const Surfaces& surfaces, std::span<const Vec3> by_point)
    : by_vertex(by_point.begin(), by_point.begin() + surfaces.cloth_points),
      by_body(surfaces.bodies.size()) {
  for (int point = 0; point < count(by_point); ++point) {
    by_body[surfaces.body_of[point]] += by_point[point];
  }
}

ContactForces forces_of(std::span<const Contact> contacts, const Surfaces& surfaces,
                        std::span<const Vec3> points) {
  std::vector<Vec3> by_point(points.size());
  for (Contact contact : contacts) {
    contact.activity = Contact::Activity::pushing;
    const Vec3 friction = reject(respond(contact, points, points).gradient, contact.normal);
    const Vec3 force = contact.force * contact.normal - friction;
    for (int i = 0; i < 4; ++i) by_point[contact.pair.points[i]] += contact.weights[i] * force;
  }
  return {surfaces, by_point};
}

}  // namespace muslin
