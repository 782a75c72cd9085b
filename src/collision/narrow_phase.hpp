#pragma once

#include <limits>

#include "collision/broad_phase.hpp"

namespace muslin {

enum class PairKind { vertex_face, edge_pair };

/// Of a coordinate in single precision, with room for a few sums.
inline constexpr float float_rounding = 8 * std::numeric_limits<float>::epsilon();

/// Drops pairs that certainly neither meet on their paths nor end within `reach`.
void drop_parted(Overlaps& overlaps, const Paths& paths, float reach);

}  // namespace muslin
