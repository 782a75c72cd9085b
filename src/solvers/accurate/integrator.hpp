#pragma once

#include "model/world.hpp"
#include "solvers/accurate/newton.hpp"

namespace muslin {

/// One step of the second-order backward difference formula (BDF2), for steps of any length. It
/// damps what the step cannot resolve, and hardly anything else. The first step is backward Euler.
class Integrator {
 public:
  /// Keeps references.
  Integrator(const World& world, const State& state, double end_time, double step);

  /// Gravity, inertia, air, gas and soft pins, given the colliders' points before and after.
  [[nodiscard]] Loads loads(const std::vector<Vec3>& colliders_before,
                            const std::vector<Vec3>& colliders_after) const;

  /// The present pose, but with hard pins where they must be at the end. Newton starts there: a
  /// guess from the speeds would run into things, and costs more steps than it saves.
  [[nodiscard]] Pose pinned_pose(const std::vector<bool>& held,
                                 const std::vector<Vec3>& colliders_after) const;

  /// The state with that pose at the step's end, and no contacts.
  [[nodiscard]] State finished(Pose pose) const;

  /// How far a pose is from where steady acceleration would lead: the root mean square by mass.
  [[nodiscard]] double error(const Pose& pose) const;

 private:
  /// A vertex's velocity at the end is (shift - drift) / reach.
  [[nodiscard]] Vec3 drift(int vertex) const;

  void add_buoyancy(std::vector<Vec3>& forces) const;

  const World& world_;
  const State& state_;
  double end_time_;
  double step_;
  double growth_;  // This step over the last; 0 for the first.
  double memory_;  // The weight of the last step's changes.
  double reach_;   // s
  std::vector<PressureLaw> gas_;
};

/// Makes impacts on colliders inelastic. The formula alone would bounce, as it remembers the speed.
void absorb_impacts(const Surfaces& surfaces, std::span<const Vec3> before,
                    std::span<const Vec3> after, State& state);

}  // namespace muslin
