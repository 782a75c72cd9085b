#pragma once

#include <vector>

#include "collision/untangle/separation.hpp"

namespace muslin {

/// Undoes crossings that are too small for their sheets to have sides, as where seams meet. Around
/// each, it tries short moves of single vertices, and takes the one that leaves least crossed.
void search_away(const Surfaces& surfaces, const std::vector<Meeting>& crossings,
                 std::vector<Vec3>& points);

}  // namespace muslin
