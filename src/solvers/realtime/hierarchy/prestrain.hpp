#pragma once

#include <array>

#include "base/math.hpp"
#include "model/rest_metric.hpp"

namespace muslin {

// The levels are laid out on the cloth as it starts. Where that is not its size at rest, each part
// carries a prestrain P: an offset e there has the length sqrt(e . e + e . P e) at rest. Unlike a
// flat pattern, this tensor can be averaged over seams and mixed windings.

/// Of a triangle that starts with these corners. Heights scale as the mean of its two directions.
Mat3 prestrain_of(const RestTriangle& rest, const std::array<Vec3, 3>& corners);

/// The weft's and the warp's unit vector in a plane, with the warp as near to a guide as can be.
std::array<Vec3, 2> grain_in_plane(Vec3 normal, Vec3 guide);

/// Takes offsets in the cloth as it starts to those at rest: along the weft, the warp and the
/// normal.
class RestFrame {
 public:
  RestFrame(const Mat3& prestrain, Vec3 normal, Vec3 warp_guide);

  Vec3 operator()(Vec3 offset) const { return map_ * offset; }

  /// At rest, over that at the start.
  [[nodiscard]] double area_ratio() const { return norm(cross(map_[0], map_[1])); }
  [[nodiscard]] double height_ratio() const { return norm(map_[2]); }

 private:
  Mat3 map_{};
};

}  // namespace muslin
