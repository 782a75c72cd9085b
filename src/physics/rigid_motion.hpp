#pragma once

#include <span>
#include <vector>

#include "physics/implicit_step.hpp"
#include "physics/rigid_unknowns.hpp"
#include "physics/term.hpp"

namespace muslin {

/// The inertia and the weight of bodies, and the drives of jaws. A body shifts by the cloth's
/// formula, so the two keep their momentum together. It turns by backward Euler.
class RigidMotionTerm : public Term {
 public:
  /// Keeps a reference to the unknowns. The formula is over the rigids' shifts.
  RigidMotionTerm(const RigidUnknowns& unknowns, ImplicitStep formula, Vec3 gravity, double step);

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;

  /// The shift and the rotation that a rigid makes in the step if nothing touches it.
  [[nodiscard]] std::array<Vec3, 2> free_way(int rigid) const;

  /// From outside, that it takes to bring a rigid to that pose, N.
  [[nodiscard]] Vec3 force_needed(const Pose& pose, int rigid) const {
    return responses(pose, rigid)[0].gradient;
  }

  /// With their velocities, if the step ends in that pose.
  [[nodiscard]] std::vector<RigidState> end_states(const Pose& pose) const;

 private:
  /// The energy of a rigid's two nodes, with its derivatives by each.
  [[nodiscard]] std::array<ContactResponse, 2> responses(const Pose& pose, int rigid) const;
  [[nodiscard]] ContactResponse drive_at(int rigid, Vec3 shift) const;

  const RigidUnknowns& unknowns_;
  ImplicitStep formula_;
  Vec3 gravity_;
  double step_;
  std::vector<Vec3> free_rotations_;  // By rigid, rad.
};

}  // namespace muslin
