#pragma once

#include <vector>

#include "collision/surfaces.hpp"
#include "model/model.hpp"

namespace muslin {

/// Lets a clamped specimen sink from these positions in the realtime solver, as through syrup.
/// Returns whether it came to rest with all its rigidity. The overhang sets the scale of time.
bool sink_to_rest(const Model& model, const Surfaces& surfaces, double overhang,
                  std::vector<Vec3>& positions);

/// The model's mesh alone, as cloth that passes through itself.
Surfaces without_contact(const Model& model);

}  // namespace muslin
