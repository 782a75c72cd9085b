#pragma once

#include "cloth/model.hpp"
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

  /// Forces are taken this many steps ahead. Like an implicit step, that damps what is fast.
  double lead = 0;
};

inline double TUNE(const char* n,double d){auto*s=getenv(n);return s?atof(s):d;}
/// The step where none is given, s.
double default_step(const Model& model);

Pace pace_for(const Model& model, double step);

}  // namespace muslin
