#pragma once

#include <array>
#include <bit>

#include "muslin/vector.hpp"

namespace muslin {

constexpr Float3 narrowed(Vec3 a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}
constexpr Vec3 widened(Float3 a) { return {a.x, a.y, a.z}; }

// All four lanes take part, so that the compiler makes one instruction of each.
constexpr Float3 operator+(Float3 a, Float3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.unused + b.unused};
}
constexpr Float3 operator-(Float3 a, Float3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z, a.unused - b.unused};
}
constexpr Float3 operator*(float scale, Float3 a) {
  return {scale * a.x, scale * a.y, scale * a.z, scale * a.unused};
}
constexpr float dot(Float3 a, Float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

constexpr Float3 cross(Float3 a, Float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Constraints are stored, and worked on, this many at a time.
inline constexpr int batch_size = 8;

template <typename Value>
using Batched = std::array<Value, batch_size>;

constexpr int batches_for(int items) { return (items + batch_size - 1) / batch_size; }

/// The places of a number's set bits, as a range.
struct Bits {
  [[nodiscard]] constexpr Bits begin() const { return *this; }
  [[nodiscard]] static constexpr Bits end() { return {}; }
  constexpr int operator*() const { return std::countr_zero(bits); }
  constexpr void operator++() { bits &= bits - 1; }
  bool operator==(const Bits&) const = default;

  unsigned bits = 0;
};

}  // namespace muslin
