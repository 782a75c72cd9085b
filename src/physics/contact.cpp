#include "physics/contact.hpp"

#include <algorithm>
#include <utility>

namespace muslin {

ContactTerm::ContactTerm(std::vector<Vec3> start, std::span<const Vec3> colliders)
    : start_(std::move(start)), points_(start_) {
  std::ranges::copy(colliders, points_.end() - count(colliders));
}

std::span<const Vec3> ContactTerm::points_at(const Pose& pose) const {
  std::ranges::copy(pose.positions, points_.begin());
  return points_;
}

double ContactTerm::energy(const Pose& pose) const {
  const std::span<const Vec3> points = points_at(pose);
  double sum = 0;
  for (const Contact& contact : contacts_) sum += respond(contact, points, start_).energy;
  return sum;
}

void ContactTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  const std::span<const Vec3> points = points_at(pose);
  for (Contact& contact : contacts_) {
    contact.activity = activity_at(contact, points);
    const ContactResponse response = respond(contact, points, start_);
    for (int i = 0; i < 4; ++i) {
      if (const int point = contact.pair.points[i]; point < count(pose.positions)) {
        add_to_position(sum.gradient, point, contact.weights[i] * response.gradient);
      }
    }
    sum.hessian.couplings.push_back(
        {contact.pair, contact.triangles, contact.weights, response.hessian});
  }
}

// The forces after the full step balance the other terms, as the true ones will.
void ContactTerm::follow(const Pose& from, const NewtonMove& move) {
  for (int vertex = 0; vertex < count(from.positions); ++vertex) {
    points_[vertex] = from.positions[vertex] + position_part(move.step, vertex);
  }
  for (Contact& contact : contacts_) {
    constexpr double most_growth = 5;  // Lest contacts that only seem to conflict run away.
    const double found = spring_of(contact).force(gap_of(contact, points_));
    const double most = most_growth * (contact.force + contact.stiffness * contact.range);
    contact.force = contact.activity == Contact::Activity::loose ? 0 : std::min(found, most);
  }
}

}  // namespace muslin
