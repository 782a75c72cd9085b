#include "physics/yielding.hpp"

#include <algorithm>

namespace muslin {
namespace {

/// Pa/m. A limb that sinks 1 cm into the body presses with 1.5 kPa from each side. That lays cloth
/// flat and squeezes slack out of a crease, but its friction is too weak to drag a garment.
constexpr double softness = 3e5;

/// Beyond the allowance, N/m: the 10 N with which a taut garment may pull make 0.1 mm.
constexpr double wall_stiffness = 1e5;

// m2. A corner of a plate is no stiffer than a patch of a finer mesh, and a speck no softer.
constexpr double least_area = 2e-5;
constexpr double largest_area = 0.01;

/// Across its way out, a spring is this many times stiffer. Cloth then cannot drag a crease along.
constexpr double firmness = 3;

Mat3 stiffness_of(const YieldingTerm::Spring& spring) {
  return softness * std::clamp(spring.area, least_area, largest_area) *
         (scaling(firmness) + (1 - firmness) * outer(spring.way_out, spring.way_out));
}

}  // namespace

double YieldingTerm::energy(const Pose& pose) const {
  double sum = 0;
  for (int i = 0; i < count(springs); ++i) {
    const Spring& spring = springs[i];
    const Vec3 offset = pose.positions[first_ + i] - spring.target;
    const double beyond = spring.is_stopped ? std::max(norm(offset) - spring.allowance, 0.0) : 0;
    sum += (dot(offset, stiffness_of(spring) * offset) + wall_stiffness * square(beyond)) / 2;
  }
  return sum;
}

void YieldingTerm::differentiate(const Pose& pose, double regularisation, Derivatives& sum) {
  for (int i = 0; i < count(springs); ++i) {
    Spring& spring = springs[i];
    const Vec3 offset = pose.positions[first_ + i] - spring.target;
    const double depth = norm(offset);
    Mat3 hessian = stiffness_of(spring);
    Vec3 gradient = hessian * offset;
    hessian = hessian + scaling(regularisation * norm(gradient) / spring.stride);
    spring.is_stopped = depth > spring.allowance;
    if (spring.is_stopped) {
      const double within = spring.allowance / depth;
      gradient += wall_stiffness * (1 - within) * offset;
      hessian = hessian + wall_stiffness * (scaling(1 - within) +
                                            within / square(depth) * outer(offset, offset));
    }
    add_to_position(sum.gradient, first_ + i, gradient);
    sum.hessian.vertices[first_ + i] = sum.hessian.vertices[first_ + i] + hessian;
  }
  sum.energy += energy(pose);
}

}  // namespace muslin
