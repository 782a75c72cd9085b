#pragma once

#include <span>
#include <vector>

#include "collision/contact.hpp"
#include "model/state.hpp"
#include "physics/implicit_step.hpp"

namespace muslin {

/// The state one step ago, which a formula of second order needs.
struct StepHistory {
  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;
  double step = 0;  ///< s; 0 before the first.
};

/// One step of the second-order backward difference formula (BDF2), for steps of any length. It
/// damps what the step cannot resolve, and hardly anything else. The first step is backward Euler.
class Integrator {
 public:
  /// Keeps a reference to the model.
  Integrator(const Model& model, const State& start, const StepHistory& history, double step);

  [[nodiscard]] const ImplicitStep& formula() const { return formula_; }

  [[nodiscard]] double step() const { return step_; }

  /// The weight of the last step's changes in the formula.
  [[nodiscard]] double memory() const { return memory_; }

  /// An estimate of the step's local error, if it ends in that pose: the distance from where steady
  /// acceleration would lead, as a root mean square by mass.
  [[nodiscard]] double error(const Pose& end) const;

  /// Moves the state on to that pose.
  void finish(Pose end, State& state, StepHistory& history) const;

 private:
  const Model& model_;
  double step_;
  double memory_;
  ImplicitStep formula_;
  std::vector<Vec3> predicted_;
};

/// Where a state would be after that time, at the mean velocities of the last step. Directors turn
/// with their triangles. The state's own velocities would overshoot: whatever a solve leaves of
/// such a guess's error would then grow from step to step.
Pose coasted(const Mesh& mesh, const State& state, const StepHistory& history, double time);

/// Makes impacts on colliders inelastic, after a step from the points `before` to those `after`.
/// The formula alone would bounce, as it remembers the speed. Those on bodies keep their momentum.
void absorb_impacts(const Model& model, const Surfaces& surfaces, std::span<const Contact> contacts,
                    std::span<const Vec3> before, std::span<const Vec3> after, State& state,
                    StepHistory& history);

}  // namespace muslin
