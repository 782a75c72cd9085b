#pragma once

#include <limits>
#include <span>
#include <vector>

#include "collision/broad_phase.hpp"
#include "collision/touch.hpp"

namespace muslin {

// Distances in single precision and vector registers, for steps so short that a pair which has
// crossed can be put back. Longer steps need the exact tests of sweep.hpp.

/// A pair that may touch soon.
struct Candidate {
  Quartet points{};
  Float3 separation;  ///< From the second side to the first, when they were last uncrossed.
  float range = 0;    ///< The gap that it keeps, m.
  float friction = 0;
};

enum class PairKind { vertex_face, edge_pair };

/// Appends the pairs that may come within `reach` on their paths, with their separations.
void keep_near(PairKind kind, std::span<const Quartet> pairs, const Paths& paths, float reach,
               std::vector<Candidate>& kept);

/// Of a coordinate, with room for a few sums.
inline constexpr float float_rounding = 8 * std::numeric_limits<float>::epsilon();

/// Drops pairs that certainly neither meet on their paths nor end within `reach`.
void drop_parted(Overlaps& overlaps, const Paths& paths, float reach);

/// Lowers the range of a pair within one body to half its distance at rest, where that is less.
void limit_ranges(PairKind kind, std::span<const Float3> rest, std::span<const int> body_of,
                  std::span<Candidate> candidates);

/// Appends a touch for each candidate that would be close, or would have crossed, at these places.
void find_touches(PairKind kind, std::span<Candidate> candidates, std::span<const Float3> places,
                  std::vector<Touch>& touches);

}  // namespace muslin
