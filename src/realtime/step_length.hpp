#pragma once

#include "cloth/model.hpp"
#include "contact/surfaces.hpp"
#include "core/units.hpp"

namespace muslin {

namespace quantities {
inline constexpr Quantity step{"a time step", "s", "ms", 1e-6, 1.0 / 60};
inline constexpr Quantity restitution{"a restitution", "", "", 0, 1};
}  // namespace quantities

/// The realtime solver's step where none is given, s.
double default_step(const Model& model, const Surfaces& surfaces);

}  // namespace muslin
