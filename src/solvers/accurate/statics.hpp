#pragma once

#include "collision/surfaces.hpp"
#include "solvers/accurate/linear_system.hpp"

namespace muslin {

struct StaticSettings {
  /// Rest is reached when a Newton step would move no vertex by more than this, as a fraction of
  /// the cloth's size.
  double tolerance = 1e-4;
  int max_factorisations = 1500;
  double first_regularisation =
      1;  ///< Less, if the pose is already near rest. See Newton::Iterate.
};

struct StaticReport {
  bool converged = false;
  int factorisations = 0;
};

/// Moves the pose downhill to a stable equilibrium under gravity. The pose stays finite, even if
/// the report says that none was reached. The plan is the dissection of the model's pattern.
StaticReport settle(const Model& model, const EliminationTree& plan, Pose& pose,
                    const StaticSettings& settings = {});

/// The same with another shell in place of the model's, such as that of one step.
StaticReport settle(const Model& model, const Shell& shell, const EliminationTree& plan, Pose& pose,
                    const StaticSettings& settings);

/// The same, for cloth that must not pass through itself. The pose must not cross itself.
StaticReport settle_with_contact(const Model& model, const EliminationTree& plan,
                                 const Surfaces& surfaces, Pose& pose,
                                 const StaticSettings& settings = {});

}  // namespace muslin
