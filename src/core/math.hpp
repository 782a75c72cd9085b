#pragma once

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

/// The part of a vector that is perpendicular to a unit axis.
constexpr Vec3 reject(Vec3 vector, Vec3 axis) { return vector - dot(vector, axis) * axis; }

}  // namespace muslin
