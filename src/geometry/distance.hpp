#pragma once

#include <array>
#include <optional>

#include "muslin/vector.hpp"

namespace muslin {

/// The corners' weights at the triangle's nearest point.
std::array<double, 3> nearest_on_triangle(Vec3 point, const std::array<Vec3, 3>& corners);

/// How far along each of two segments their nearest points lie, from 0 to 1.
std::array<double, 2> nearest_on_segments(Vec3 a0, Vec3 a1, Vec3 b0, Vec3 b1);

struct Piercing {
  double along = 0;                 ///< Of the segment, from 0 to 1.
  std::array<double, 3> weights{};  ///< Of the triangle's corners.
};

/// Where a segment passes through a triangle, if it does.
std::optional<Piercing> piercing(Vec3 from, Vec3 to, const std::array<Vec3, 3>& corners);

}  // namespace muslin
