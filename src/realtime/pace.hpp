#pragma once

#include <algorithm>

#include "cloth/model.hpp"
#include "contact/surfaces.hpp"
#include "core/units.hpp"

namespace muslin {

namespace quantities {
inline constexpr Quantity step{"a time step", "s", "ms", 1e-6, 1.0 / 60};
inline constexpr Quantity restitution{"a restitution", "", "", 0, 1};
}  // namespace quantities

/// How the realtime solver divides time.
struct Pace {
  double step = 0;  ///< The longest, s.
  int stride = 1;   ///< Bending and drag change slowly, and are found anew after this many steps.
};

/// Forces are taken this far ahead in time, which damps what is fast. The finest level's damps
/// what is too fast for the step; a coarse level's calms a sheet that has snapped taut.
constexpr double lead(double step, bool coarse) {
  constexpr double coarse_lead = 1.2e-3;  // s
  constexpr double most_steps = 4;
  return coarse ? std::clamp(coarse_lead, step / 2, most_steps * step) : step / 2;
}

/// The step where none is given, s.
double default_step(const Model& model);

Pace pace_for(const Model& model, double step);

}  // namespace muslin
