#include "physics/soft_pins.hpp"

namespace muslin {

SoftPinTerm::SoftPinTerm(std::span<const Hold> holds) : holds_(holds.begin(), holds.end()) {
  std::erase_if(holds_, [](const Hold& hold) { return hold.is_rigid(); });
}

double SoftPinTerm::energy(const Pose& pose) const {
  double sum = 0;
  for (const auto& [vertex, target, stiffness] : holds_) {
    const Vec3 stretch = pose.positions[vertex] - target;
    sum += stiffness * dot(stretch, stretch) / 2;
  }
  return sum;
}

void SoftPinTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  sum.energy += energy(pose);
  for (const auto& [vertex, target, stiffness] : holds_) {
    add_to_position(sum.gradient, vertex, stiffness * (pose.positions[vertex] - target));
    sum.hessian.vertices[vertex] = sum.hessian.vertices[vertex] + scaling(stiffness);
  }
}

}  // namespace muslin
