#pragma once

#include <array>
#include <vector>

#include "collision/surfaces.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

/// A place on a vertex, an edge or a triangle of the surfaces.
struct Spot {
  [[nodiscard]] Vec3 in(const std::vector<Vec3>& points) const {
    return blend(gather(points, corners), weights);
  }

  Triangle corners{};
  std::array<double, 3> weights{1, 0, 0};
};

inline Spot spot_at(int point) { return {{point, point, point}}; }

/// A linear constraint: the first spot must lie at least `gap` beyond the second, along `normal`.
struct Separation {
  /// How far it is from holding, m.
  [[nodiscard]] double shortfall(const std::vector<Vec3>& points) const {
    return gap - dot(normal, first.in(points)-second.in(points));
  }

  Spot first;
  Spot second;
  Vec3 normal;
  double gap = 0;
};

/// Two triangles that cross or coincide at a place, so that no side of either is known. The first
/// is cloth.
struct Meeting {
  std::array<int, 2> triangles{};
  std::array<Spot, 2> spots;
};

/// Groups crossings by the curves that they lie on.
std::vector<std::vector<Meeting>> contours_of(const Surfaces& surfaces,
                                              const std::vector<Meeting>& crossings);

/// The separations that take cloth through something, back to its own side.
class Remedies {
 public:
  explicit Remedies(const Surfaces& surfaces)
      : through_collider_(surfaces.cloth_points), through_cloth_(surfaces.cloth_points) {}

  void add(const Separation& separation) {
    separations_.push_back(separation);
    const bool both_cloth = is_cloth(separation.first) && is_cloth(separation.second);
    for (const Spot& spot : {separation.first, separation.second}) {
      if (!is_cloth(spot)) continue;
      for (const int point : spot.corners) {
        (both_cloth ? through_cloth_ : through_collider_)[point] = true;
      }
    }
  }

  /// Lets a spot of cloth pass through colliders, though it has no separation of its own.
  void excuse(const Spot& spot) {
    for (const int point : spot.corners) through_collider_[point] = true;
  }

  /// Whether two features may have to pass through each other.
  [[nodiscard]] bool lets_pass(const Spot& a, const Spot& b) const {
    if (is_cloth(a) && is_cloth(b)) return has(through_cloth_, a) && has(through_cloth_, b);
    return has(through_collider_, is_cloth(a) ? a : b);
  }

  [[nodiscard]] const std::vector<Separation>& separations() const { return separations_; }

 private:
  [[nodiscard]] bool is_cloth(const Spot& spot) const {
    return spot.corners[0] < count(through_cloth_);
  }
  static bool has(const std::vector<bool>& marks, const Spot& spot) {
    return std::ranges::any_of(spot.corners, [&](int point) { return marks[point]; });
  }

  std::vector<Separation> separations_;
  std::vector<bool> through_collider_;  // By point of cloth.
  std::vector<bool> through_cloth_;
};

}  // namespace muslin
