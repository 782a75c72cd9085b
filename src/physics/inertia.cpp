#include "physics/inertia.hpp"

namespace muslin {

double InertiaTerm::energy(const Pose& pose) const {
  double sum = 0;
  for (int i = 0; i < count(masses_); ++i) {
    const Vec3 change = step_.velocity_at(i, pose.positions[i]) - step_.coasting[i];
    sum += masses_[i] * dot(change, change) / 2;
  }
  return sum;
}

void InertiaTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  sum.energy += energy(pose);
  for (int i = 0; i < count(masses_); ++i) {
    const Vec3 change = step_.velocity_at(i, pose.positions[i]) - step_.coasting[i];
    add_to_position(sum.gradient, i, masses_[i] / step_.reach * change);
    sum.hessian.vertices[i] = sum.hessian.vertices[i] + scaling(masses_[i] / square(step_.reach));
  }
}

}  // namespace muslin
