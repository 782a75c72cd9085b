#pragma once

#include <array>

#include "base/math.hpp"

namespace muslin {

/// The points of a vertex and a triangle (`first_side` 1) or of two edges (2).
using PairPoints = std::array<Vec3, 4>;

struct Proximity {
  std::array<double, 4> weights{};  ///< The points' sum with these joins the nearest points.
  Vec3 normal;                      ///< From the second side to the first.
  double distance = 0;
};

Proximity proximity(const PairPoints& points, int first_side);

/// How far along straight paths the two sides certainly stay `clearance` apart across a plane
/// with that normal. It may exceed 1.
double separated_until(const PairPoints& from, const PairPoints& to, int first_side, Vec3 normal,
                       double clearance);

/// Continuous collision detection: a share of the paths, at most 1, over which the two sides
/// certainly stay `clearance` apart. Below 1, they come within twice that there, or graze for long.
double safe_share(const PairPoints& from, const PairPoints& to, int first_side, double clearance);

PairPoints part_way(const PairPoints& from, const PairPoints& to, double share);

}  // namespace muslin
