#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/hierarchy/levels.hpp"

namespace muslin {

/// The levels of whole cloth, once it has these triangles. Its new vertices follow the old, and
/// each is a copy of that `original`. A coarse node whose cloth has come apart becomes one for each
/// part, so that nothing reaches across a tear.
std::vector<Level> torn_levels(std::vector<Level> levels, std::span<const int> originals,
                               std::span<const Triangle> triangles);

}  // namespace muslin
