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

Mat3 rotation_matrix(Vec3 rotation) {
  const double angle = norm(rotation);
  if (angle == 0) return scaling(1);
  const Mat3 across = crossing(rotation / angle);
  return scaling(1) + std::sin(angle) * across + (1 - std::cos(angle)) * (across * across);
}

Vec3 rotation_vector(const Mat3& matrix) {
  const Vec3 sine =
      Vec3{matrix[2].y - matrix[1].z, matrix[0].z - matrix[2].x, matrix[1].x - matrix[0].y} / 2;
  const double cosine = (trace(matrix) - 1) / 2;
  const double angle = std::atan2(norm(sine), cosine);
  if (cosine > 0) return norm(sine) > 0 ? angle * normalized(sine) : sine;
  // Near half a turn the sine vanishes, but each row of this matrix lies along the axis.
  const Mat3 rows = matrix + transposed(matrix) + scaling(-2 * cosine);
  const Vec3 axis = normalized(std::ranges::max(rows, {}, [](Vec3 row) { return norm(row); }));
  return std::copysign(angle, dot(axis, sine)) * axis;
}

Mat3 orthonormal(const Mat3& matrix) {
  const Vec3 first = normalized(matrix[0]);
  const Vec3 second = normalized(reject(matrix[1], first));
  return {{first, second, cross(first, second)}};
}

Affine motion_between(const std::array<Vec3, 3>& from, const std::array<Vec3, 3>& to) {
  if (from == to) return {};
  const Mat3 turn = transposed(frame_of(to)) * frame_of(from);
  return {turn, centre(to) - turn * centre(from)};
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
