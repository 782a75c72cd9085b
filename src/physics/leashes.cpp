#include "physics/leashes.hpp"

#include <algorithm>

namespace muslin {
namespace {

/// N/m for each kilogram. The weight of a hundred vertices pulls one by 0.1 mm.
constexpr double leash_stiffness = 1e7;

}  // namespace

double LeashTerm::energy(const Pose& pose) const {
  double sum = 0;
  for (const Leash& leash : leashes_) {
    for (const Vec3 excess : leash.excesses(pose.positions[leash.vertex])) {
      sum += leash_stiffness * masses_[leash.vertex] * dot(excess, excess) / 2;
    }
  }
  return sum;
}

void LeashTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  sum.energy += energy(pose);
  for (const Leash& leash : leashes_) {
    const double stiffness = leash_stiffness * masses_[leash.vertex];
    const auto [far, behind] = leash.excesses(pose.positions[leash.vertex]);
    add_to_position(sum.gradient, leash.vertex, stiffness * (far + behind));
    Mat3& hessian = sum.hessian.vertices[leash.vertex];
    if (behind != Vec3{}) hessian = hessian + stiffness * outer(leash.normal, leash.normal);
    if (far == Vec3{}) continue;
    const Vec3 way = normalized(far);
    const double within = leash.length / (leash.length + norm(far));
    hessian = hessian + stiffness * (scaling(1 - within) + within * outer(way, way));
  }
}

double LeashTerm::overshoot(std::span<const Vec3> before, std::span<const Vec3> after) const {
  double most = 0;
  for (const Leash& leash : leashes_) {
    const std::array earlier = leash.excesses(before[leash.vertex]);
    const std::array later = leash.excesses(after[leash.vertex]);
    for (int i = 0; i < 2; ++i) most = std::max(most, norm(later[i]) - norm(earlier[i]));
  }
  return most;
}

}  // namespace muslin
