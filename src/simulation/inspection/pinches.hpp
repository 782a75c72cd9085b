#pragma once

#include <span>
#include <vector>

#include "collision/surfaces.hpp"
#include "geometry/bvh.hpp"

namespace muslin {

/// Where the colliders, taken together, leave cloth no room. Those are the places near which they
/// cross themselves or each other once they are grown by the room that cloth needs, and the places
/// where one solid lies flat against another.
class Pinches {
 public:
  /// Along the normals, m. Each side of a pinch must carry a layer or two of cloth with its gaps.
  static constexpr double growth = 0.003;
  /// How far a pinch draws cloth into a collider around it, m: a triangle or two of a garment.
  static constexpr double reach = 0.03;

  /// Searches only within reach of those places. `pieces` has the connected piece of each point.
  /// Keeps references.
  Pinches(const Surfaces& surfaces, const std::vector<int>& pieces, const std::vector<Vec3>& points,
          std::span<const Vec3> places);

  /// Whether one of those places, which lies on that triangle of a collider, is in a pinch.
  [[nodiscard]] bool hold(Vec3 place, int triangle) const;

 private:
  using Segment = std::array<Vec3, 2>;

  void find_creases(const std::vector<Vec3>& grown, std::span<const Box3> boxes);
  [[nodiscard]] bool is_near_crease(Vec3 place) const;
  [[nodiscard]] bool is_pressed(Vec3 place, int triangle) const;

  const Surfaces& surfaces_;
  const std::vector<int>& pieces_;
  const std::vector<Vec3>& points_;
  std::vector<Triangle> near_;  // The colliders' triangles within reach of a place.
  Bvh near_tree_;
  std::vector<Segment> creases_;  // Along which the grown triangles cross.
  Bvh crease_tree_;
};

}  // namespace muslin
