#pragma once

#include "cloth/model.hpp"
#include "sparse/dissection.hpp"

namespace muslin {

struct StaticSettings {
  /// Rest is reached when a Newton step would move no vertex by more than this, as a fraction of
  /// the cloth's size.
  double tolerance = 1e-4;
  int max_factorisations = 1500;
};

struct StaticReport {
  bool converged = false;
  int factorisations = 0;
};

/// The model's triangles, with what it holds left out. It does not depend on the fabric.
Pattern pattern_of(const Model& model);

/// Moves the pose downhill to a stable equilibrium under gravity. The pose stays finite, even if
/// the report says that none was reached. The plan is the dissection of the model's pattern.
StaticReport settle(const Model& model, const EliminationTree& plan, Pose& pose,
                    const StaticSettings& settings = {});

}  // namespace muslin
