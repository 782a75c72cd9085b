#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "muslin/vector.hpp"

namespace muslin {

inline constexpr double pi = std::numbers::pi;
inline constexpr double standard_gravity = 9.81;  // m/s2

constexpr double square(double value) { return value * value; }

/// A container's size as the signed type that indices have.
constexpr int count(const auto& container) { return static_cast<int>(container.size()); }

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(double scale, Vec2 a) { return {scale * a.x, scale * a.y}; }
constexpr Vec2 operator/(Vec2 a, double divisor) { return {a.x / divisor, a.y / divisor}; }
constexpr Vec2& operator+=(Vec2& a, Vec2 b) { return a = a + b; }
constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double norm(Vec2 a) { return std::sqrt(dot(a, a)); }

/// The unit vector at an angle anticlockwise from +X.
inline Vec2 direction_at(double angle) { return {std::cos(angle), std::sin(angle)}; }

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(double scale, Vec3 a) { return {scale * a.x, scale * a.y, scale * a.z}; }
constexpr Vec3 operator/(Vec3 a, double divisor) { return (1 / divisor) * a; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalized(Vec3 a) { return a / norm(a); }

constexpr Vec3 lerp(Vec3 a, Vec3 b, double share) { return a + share * (b - a); }
constexpr double component(Vec3 a, int axis) { return axis == 2 ? a.z : (axis == 1 ? a.y : a.x); }

/// Two unit vectors that make a right-handed frame with a third (Duff et al. 2017).
inline std::array<Vec3, 2> perpendiculars(Vec3 unit) {
  const auto [x, y, z] = unit;
  const double sign = std::copysign(1.0, z);
  const double scale = -1 / (sign + z);
  return {Vec3{1 + sign * x * x * scale, sign * x * y * scale, -sign * x},
          Vec3{x * y * scale, sign + y * y * scale, -y}};
}

/// A 3 x 3 matrix, as its rows.
struct Mat3 : std::array<Vec3, 3> {};

constexpr Mat3 scaling(double factor) {
  return {{{{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}}}};
}
constexpr Mat3 outer(Vec3 a, Vec3 b) { return {{a.x * b, a.y * b, a.z * b}}; }
constexpr Mat3 operator+(const Mat3& a, const Mat3& b) {
  return {{a[0] + b[0], a[1] + b[1], a[2] + b[2]}};
}
constexpr Mat3 operator*(double scale, const Mat3& a) {
  return {{scale * a[0], scale * a[1], scale * a[2]}};
}
constexpr Vec3 operator*(const Mat3& a, Vec3 b) {
  return {dot(a[0], b), dot(a[1], b), dot(a[2], b)};
}

constexpr Mat3 transposed(const Mat3& a) {
  return {{{{a[0].x, a[1].x, a[2].x}, {a[0].y, a[1].y, a[2].y}, {a[0].z, a[1].z, a[2].z}}}};
}
constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
  const auto row = [&](int i) { return a[i].x * b[0] + a[i].y * b[1] + a[i].z * b[2]; };
  return {{row(0), row(1), row(2)}};
}
constexpr double trace(const Mat3& a) { return a[0].x + a[1].y + a[2].z; }
constexpr Mat3 inverse(const Mat3& a) {
  const Mat3 cofactors{{cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1])}};
  return 1 / dot(a[0], cofactors[0]) * transposed(cofactors);
}

/// Its product with a vector is the cross product.
constexpr Mat3 crossing(Vec3 a) { return {{{{0, -a.z, a.y}, {a.z, 0, -a.x}, {-a.y, a.x, 0}}}}; }

/// Shortened, if it is longer than that.
inline Vec3 at_most(Vec3 vector, double length) {
  return dot(vector, vector) > length * length ? length * normalized(vector) : vector;
}

/// The part of a vector that is perpendicular to a unit axis.
constexpr Vec3 reject(Vec3 vector, Vec3 axis) { return vector - dot(vector, axis) * axis; }

/// The remainder from 0 up to the divisor, also of a negative number.
constexpr int wrapped(int number, int divisor) {
  const int rest = number % divisor;
  return rest < 0 ? rest + divisor : rest;
}

constexpr Vec2 lerp(Vec2 a, Vec2 b, double share) { return a + share * (b - a); }

/// A 2 x 2 matrix, as its rows.
struct Mat2 : std::array<Vec2, 2> {};

constexpr Vec2 operator*(const Mat2& a, Vec2 b) { return {dot(a[0], b), dot(a[1], b)}; }
constexpr Mat2 inverse(const Mat2& a) {
  const double determinant = cross(a[0], a[1]);
  return {{Vec2{a[1].y, -a[0].y} / determinant, Vec2{-a[1].x, a[0].x} / determinant}};
}

}  // namespace muslin
