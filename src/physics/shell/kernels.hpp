#pragma once

#include <span>

#include "physics/shell/springs.hpp"

namespace muslin {

// The vector code behind Shell, for one batch at a time. A batch without springs is linear.

void batch_strains(const ElementBatch& batch, const Pose& pose, Lanes3& strains);

/// In J.
double batch_energy(const ElementBatch& batch, const SpringBatch* springs, const Pose& pose);

void batch_frictions(const ElementBatch& batch, const SpringBatch& springs, const Pose& pose,
                     SpringLanes& forces);

/// Readies the springs' friction for a step from a pose, or from rest, in which it has these
/// forces.
void batch_remember(const ElementBatch& batch, const Pose* pose, const SpringLanes& forces,
                    SpringBatch& springs);

/// Adds the bending viscosity, for one step of that length from the pose.
void batch_damp(ElementBatch& batch, const Pose& pose, double step);

/// Where the derivatives of a batch go, triangle after triangle.
struct BatchDerivatives {
  std::span<double> gradients;
  std::span<double> hessians;
  LinearStrains& strains;
};

/// Returns the energy.
double batch_derivatives(const ElementBatch& batch, const SpringBatch* springs, const Pose& pose,
                         const Lanes3& assumed_strains, double regularisation,
                         const BatchDerivatives& out);

}  // namespace muslin
