#pragma once

#include <span>

#include "shell/element.hpp"
#include "shell/pose.hpp"

namespace muslin {

// The vector code behind Shell, for one batch at a time.

void batch_strains(const ElementBatch& batch, const Pose& pose, Lanes3& strains);

/// Returns the bending energy, in J.
double batch_bending(const ElementBatch& batch, const Pose& pose);

/// See Shell::damped().
void batch_damp(ElementBatch& batch, const Pose& pose, double step);

/// Where the derivatives of a batch go, triangle after triangle.
struct BatchDerivatives {
  std::span<double> gradients;
  std::span<double> hessians;
  LinearStrains& strains;
};

void batch_derivatives(const ElementBatch& batch, const Pose& pose, const Lanes3& assumed_strains,
                       double caution, const BatchDerivatives& out);

}  // namespace muslin
