#include "geometry/motion.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {

Vec3 rotated(Vec3 vector, Vec3 rotation) {
  const double angle = norm(rotation);
  if (angle == 0) return vector;
  const Vec3 axis = rotation / angle;
  return vector + (std::cos(angle) - 1) * reject(vector, axis) +
         std::sin(angle) * cross(axis, vector);
}

Vec3 moved_by(const Motion& motion, double time, Vec3 point) {
  if (motion.keys.empty()) return point;
  const auto later = std::ranges::upper_bound(motion.keys, time, {}, &Motion::Key::time);
  const Motion::Key& before = later == motion.keys.begin() ? *later : *(later - 1);
  const Motion::Key& after = later == motion.keys.end() ? before : *later;
  const double share =
      after.time > before.time ? (time - before.time) / (after.time - before.time) : 0;
  return motion.pivot +
         rotated(point - motion.pivot, lerp(before.rotation, after.rotation, share)) +
         lerp(before.translation, after.translation, share);
}

Affine affine_at(const Motion& motion, double time) {
  Affine map{.linear = {}, .shift = moved_by(motion, time, {})};
  for (const Vec3 axis : scaling(1)) {
    map.linear = map.linear + outer(moved_by(motion, time, axis) - map.shift, axis);
  }
  return map;
}

Mat3 frame_of(const std::array<Vec3, 3>& corners) {
  const Vec3 area = area_vector(corners);
  if (!std::isnormal(norm(area))) return scaling(1);
  const Vec3 along = normalized(corners[1] - corners[0]);
  return {{along, cross(normalized(area), along), normalized(area)}};
}

}  // namespace muslin
