#pragma once

#include "base/math.hpp"

namespace muslin {

/// The x for which matrix * x is `right`, by Cramer's rule.
constexpr Vec3 solved(const Mat3& matrix, Vec3 right) {
  const Vec3 a = matrix[0];
  const Vec3 b = matrix[1];
  const Vec3 c = matrix[2];
  return (right.x * cross(b, c) + right.y * cross(c, a) + right.z * cross(a, b)) /
         dot(a, cross(b, c));
}

}  // namespace muslin
