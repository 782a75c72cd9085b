#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "collision/surfaces.hpp"

namespace muslin {

/// Tells where cloth only glances at a rigid: beside that place it comes nearer still. Such a pair
/// pushes aslant on cloth that lies flat under a rim, so it would kick a body and wedge a jaw. What
/// remains are the local minima of distance.
class Glances {
 public:
  explicit Glances(const Surfaces& surfaces) : cloth_points_(surfaces.cloth_points) {
    if (std::ranges::none_of(surfaces.bodies, &Body::is_rigid)) return;
    neighbours_ = neighbours_of(surfaces.mesh);
    for (const int body : surfaces.body_of) is_rigid_.push_back(surfaces.bodies[body].is_rigid);
  }

  /// The share of its stiffness that a contact keeps, given its points, weights and normal. It
  /// fades to 0, since a contact that came and went at once would chatter.
  template <typename Point>
  [[nodiscard]] float firmness(const std::array<int, 4>& points, const auto& weights, Point normal,
                               std::span<const Point> places) const {
    if (is_rigid_.empty() || !is_rigid_[std::max(points[0], points[3])]) return 1;
    std::array<int, 3> bearers{};
    int size = 0;
    for (int i = 0; i < 4; ++i) {
      if (points[i] < cloth_points_ && weights[i] != 0) bearers[size++] = points[i];
    }
    if (size == 3) return 1;
    const float toward = points[0] < cloth_points_ ? -1 : 1;
    float slope = 0;
    for (const int other : neighbours_[bearers[0]]) {
      if (size == 2 && std::ranges::count(neighbours_[bearers[1]], other) == 0) continue;
      const Point way = places[other] - places[bearers[0]];
      slope = std::max<float>(slope, toward * dot(way, normal) / std::sqrt(dot(way, way)));
    }
    constexpr float steepest = 0.15F;
    return std::max(1 - slope / steepest, 0.0F);
  }

 private:
  int cloth_points_;
  std::vector<std::vector<int>> neighbours_;  // By point, if there are rigids.
  std::vector<bool> is_rigid_;                // Likewise.
};

}  // namespace muslin
