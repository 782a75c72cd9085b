#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/math.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// The corners after and before corner i. Edge i lies opposite it, and runs from one to the other.
constexpr int next(int i) { return (i + 1) % 3; }
constexpr int previous(int i) { return (i + 2) % 3; }

template <typename Value>
std::array<Value, 3> gather(const std::vector<Value>& values, const std::array<int, 3>& indices) {
  return {values[indices[0]], values[indices[1]], values[indices[2]]};
}

template <typename Values>
auto picked(const Values& values, std::span<const int> indices) {
  std::vector<typename Values::value_type> result;
  result.reserve(indices.size());
  for (const int index : indices) result.push_back(values[index]);
  return result;
}

/// The normal, as long as the triangle's area.
inline Vec3 area_vector(const std::array<Vec3, 3>& corners) {
  return 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
}

inline Vec3 centre(const std::array<Vec3, 3>& corners) {
  return (corners[0] + corners[1] + corners[2]) / 3;
}

/// The corners' weights that give the point. One is negative if it lies outside.
inline std::array<double, 3> barycentric(const std::array<Vec2, 3>& corners, Vec2 point) {
  const Vec2 a = corners[0] - point;
  const Vec2 b = corners[1] - point;
  const Vec2 c = corners[2] - point;
  const double whole = cross(b - a, c - a);
  return {cross(b, c) / whole, cross(c, a) / whole, cross(a, b) / whole};
}

template <typename Value>
Value blend(const std::array<Value, 3>& corners, const std::array<double, 3>& weights) {
  return weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2];
}

/// Over a triangle in space, of a value that is linear between its corners.
inline Vec3 gradient(const std::array<Vec3, 3>& corners, const std::array<double, 3>& values) {
  const Vec3 area = area_vector(corners);
  const Vec3 along = (values[1] - values[0]) * (corners[0] - corners[2]) +
                     (values[2] - values[0]) * (corners[1] - corners[0]);
  return cross(area, along) / (2 * dot(area, area));
}

}  // namespace muslin
