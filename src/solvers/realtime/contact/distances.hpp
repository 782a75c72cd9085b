#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "collision/glances.hpp"
#include "solvers/realtime/contact/touches.hpp"

namespace muslin {

// Distances in single precision and vector registers, for rounds so short that a pair which has
// crossed can be put back.

/// The distance within which a pair is listed, m.
struct Reach {
  [[nodiscard]] float of(const Quartet& points) const {
    return std::max(points[0], points[3]) < cloth_points ? within_cloth : to_colliders;
  }

  int cloth_points = 0;
  float within_cloth = 0;
  float to_colliders = 0;
};

/// Appends the pairs that may come within `reach` on their paths, with their separations.
void keep_near(PairKind kind, std::span<const Quartet> pairs, const Paths& paths, Reach reach,
               std::vector<Candidate>& kept);

/// Lowers the full range of a pair within one body to half its distance at rest, where that is
/// less.
void limit_ranges(PairKind kind, std::span<const Float3> rest, std::span<const int> body_of,
                  std::span<Candidate> candidates);

/// Adds a touch for each candidate that is close, or will be on the round's paths.
void find_touches(PairKind kind, std::span<Candidate> candidates, const Paths& paths,
                  const Glances& glances, Round round, Touches& touches);

}  // namespace muslin
