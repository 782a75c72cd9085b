#include "physics/rigid_motion.hpp"

#include <algorithm>

namespace muslin {

RigidMotionTerm::RigidMotionTerm(const RigidUnknowns& unknowns, ImplicitStep formula, Vec3 gravity,
                                 double step)
    : unknowns_(unknowns), formula_(std::move(formula)), gravity_(gravity), step_(step) {
  for (int i = 0; i < count(unknowns.rigids); ++i) {
    const RigidState& start = unknowns.start[i];
    const Mat3 end = tumbled(unknowns.rigids[i], start, step).turn;
    free_rotations_.push_back(rotation_vector(end * transposed(start.turn)));
  }
}

std::array<Vec3, 2> RigidMotionTerm::free_way(int rigid) const {
  const Vec3 start = unknowns_.start[rigid].shift;
  if (unknowns_.rigids[rigid].is_jaw()) return {-1 * at_most(start, jaw_speed * step_)};
  const Vec3 velocity = formula_.coasting[rigid] + formula_.reach * gravity_;
  return {formula_.still[rigid] + formula_.reach * velocity - start, free_rotations_[rigid]};
}

// A stiff spring up to its force, and that force beyond.
ContactResponse RigidMotionTerm::drive_at(int rigid, Vec3 shift) const {
  constexpr double play = 3e-5;  // m
  const Vec3 lag = shift - unknowns_.start[rigid].shift - free_way(rigid)[0];
  return limited_spring(lag, unknowns_.rigids[rigid].force, play, scaling(1));
}

std::array<ContactResponse, 2> RigidMotionTerm::responses(const Pose& pose, int rigid) const {
  const Rigid& own = unknowns_.rigids[rigid];
  const Vec3 shift = pose.positions[unknowns_.shift_node(rigid)];
  const auto spring = [](const Mat3& stiffness, Vec3 offset) {
    return ContactResponse{dot(offset, stiffness * offset) / 2, stiffness * offset, stiffness};
  };
  const Vec3 turn =
      pose.positions[unknowns_.turn_node(rigid)] - own.radius * free_rotations_[rigid];
  if (own.is_jaw()) return {drive_at(rigid, shift), spring(scaling(1), turn)};
  const RigidState& start = unknowns_.start[rigid];
  return {
      spring(scaling(own.mass / square(formula_.reach)), shift - start.shift - free_way(rigid)[0]),
      spring(1 / square(step_ * own.radius) * inertia_at(own, start.turn), turn)};
}

double RigidMotionTerm::energy(const Pose& pose) const {
  double sum = 0;
  for (int i = 0; i < count(unknowns_.rigids); ++i) {
    for (const ContactResponse& own : responses(pose, i)) sum += own.energy;
  }
  return sum;
}

void RigidMotionTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  for (int i = 0; i < count(unknowns_.rigids); ++i) {
    int node = unknowns_.shift_node(i);
    for (const ContactResponse& own : responses(pose, i)) {
      sum.energy += own.energy;
      add_to_position(sum.gradient, node, own.gradient);
      sum.hessian.vertices[node] = sum.hessian.vertices[node] + own.hessian;
      ++node;
    }
  }
}

std::vector<RigidState> RigidMotionTerm::end_states(const Pose& pose) const {
  std::vector<RigidState> states = unknowns_.states_in(pose);
  for (int i = 0; i < count(states); ++i) {
    const Rigid& own = unknowns_.rigids[i];
    const RigidState& start = unknowns_.start[i];
    RigidState& end = states[i];
    if (own.is_jaw()) {
      end.velocity = (end.shift - start.shift) / step_;
      continue;
    }
    end.velocity = formula_.velocity_at(i, end.shift);
    const Vec3 gain = (unknowns_.rotation_in(pose, i) - free_rotations_[i]) / step_;
    end.spin =
        inverse(inertia_at(own, end.turn)) * (inertia_at(own, start.turn) * (start.spin + gain));
  }
  return states;
}

}  // namespace muslin
