#pragma once

#include <optional>

#include "model/model.hpp"

namespace muslin {

/// How the realtime solver divides time.
struct StepPlan {
  double step = 0;  ///< The longest, s.
  int stride = 1;   ///< Bending and drag change slowly, and are found anew after this many steps.

  /// The time constant of stiffness-proportional damping, in steps. Like an implicit step, it damps
  /// what is fast.
  double damping_steps = 0;
};

/// Free cloth gets much damping, since nothing else would calm it when it cracks like a whip. Cloth
/// that can touch has friction for that, and needs its finest level stiff instead.
enum class Freedom { free, touching };

/// Whether it may be loaded far beyond its weight: by gas, or until it tears.
bool bears_heavy_loads(const Model& model);

/// The step that the cloth's size, spacing and stiffness call for, s.
double fitting_step(const Model& model, Freedom freedom);

/// Without a step, it takes the fitting one, or less if a small piece would be too soft, as far as
/// a frame can afford that.
StepPlan plan_steps(const Model& model, Freedom freedom, std::optional<double> given_step);

}  // namespace muslin
