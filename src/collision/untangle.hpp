#pragma once

#include "collision/tangles.hpp"

namespace muslin {

/// Moves cloth out of colliders and out of itself. Returns the crossings that it could not undo.
std::vector<Crossing> untangle(const Surfaces& surfaces, std::vector<Vec3>& points);

}  // namespace muslin
