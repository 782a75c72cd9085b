#include "collision/proximity.hpp"

#include <algorithm>

#include "geometry/distance.hpp"

namespace muslin {

Proximity proximity(const PairPoints& points, int first_side) {
  Proximity result;
  if (first_side == 1) {
    const auto [a, b, c] = nearest_on_triangle(points[0], {points[1], points[2], points[3]});
    result.weights = {1, -a, -b, -c};
  } else {
    const auto [s, t] = nearest_on_segments(points[0], points[1], points[2], points[3]);
    result.weights = {1 - s, s, t - 1, -t};
  }
  Vec3 offset;
  for (int i = 1; i < 4; ++i) offset += result.weights[i] * (points[i] - points[0]);
  result.distance = norm(offset);
  if (result.distance > 0) result.normal = offset / result.distance;
  return result;
}

double separated_until(const PairPoints& from, const PairPoints& to, int first_side, Vec3 normal,
                       double clearance) {
  double until = INFINITY;
  for (int i = 0; i < first_side; ++i) {
    for (int j = first_side; j < 4; ++j) {
      const double before = dot(normal, from[i] - from[j]);
      const double after = dot(normal, to[i] - to[j]);
      if (before <= clearance) return 0;
      if (after < before) until = std::min(until, (before - clearance) / (before - after));
    }
  }
  return until;
}

// Conservative advancement. Both sides are convex, so the plane between their nearest points parts
// them until a corner reaches it. Unlike a bound on speed, that is exact for flat sliding. The
// bound on speed serves where the sides are so near that rounding tilts the plane.
double safe_share(const PairPoints& from, const PairPoints& to, int first_side, double clearance) {
  constexpr int most_advances = 64;
  double travel = 0;  // Of one side, as seen from the other.
  for (int i = 0; i < first_side; ++i) {
    for (int j = first_side; j < 4; ++j) {
      travel = std::max(travel, norm(to[i] - to[j] - (from[i] - from[j])));
    }
  }
  double share = 0;
  for (int advance = 0; advance < most_advances; ++advance) {
    const PairPoints now = part_way(from, to, share);
    const Proximity nearest = proximity(now, first_side);
    if (nearest.distance < 2 * clearance) break;
    const double further = std::max(separated_until(now, to, first_side, nearest.normal, clearance),
                                    (nearest.distance - clearance) / (travel * (1 - share)));
    if (further >= 1) return 1;
    share += further * (1 - share);
  }
  return std::min(share, std::nextafter(1.0, 0.0));
}

PairPoints part_way(const PairPoints& from, const PairPoints& to, double share) {
  PairPoints points;
  for (int i = 0; i < 4; ++i) points[i] = lerp(from[i], to[i], share);
  return points;
}

}  // namespace muslin
