#pragma once

#include <cmath>
#include <cstdint>

namespace muslin {

// Random numbers that depend on their place alone, and not on the order in which they are drawn.

/// A new key from a key and a number.
constexpr std::uint64_t mix(std::uint64_t key, std::int64_t number) {
  key = (key ^ (key >> 32) ^ static_cast<std::uint64_t>(number)) * 0x9e3779b97f4a7c15;
  return (key ^ (key >> 29)) * 0xbf58476d1ce4e5b9;
}

/// From 0 to 1.
constexpr double chance(std::uint64_t key, std::int64_t number) {
  return static_cast<double>(static_cast<std::int64_t>(mix(key, number) >> 11)) * 0x1p-53;
}

constexpr double smooth_step(double share) {
  if (share <= 0 || share >= 1) return share <= 0 ? 0 : 1;
  return share * share * (3 - 2 * share);
}

/// Smooth, from -1 to 1, with a new value after each unit.
inline double noise(std::uint64_t key, double place) {
  place += chance(key, INT64_MAX);  // So that the knots of different keys do not line up.
  const double whole = std::floor(place);
  const double before = chance(key, static_cast<std::int64_t>(whole));
  const double after = chance(key, static_cast<std::int64_t>(whole) + 1);
  return 2 * (before + (after - before) * smooth_step(place - whole)) - 1;
}

}  // namespace muslin
