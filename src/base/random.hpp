#pragma once

#include <cmath>
#include <cstdint>

#include "base/math.hpp"

namespace muslin {

/// SplitMix64 (Steele, Lea and Flood 2014). The standard distributions differ between standard
/// libraries, and a seed should mean the same everywhere.
class Random {
 public:
  /// Different streams of one seed are independent.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = bits() ^ stream;
    state_ = bits();
  }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
  }

  int below(int limit) { return static_cast<int>(uniform() * limit); }

  /// Mean 0 and deviation 1, by the Box-Muller transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * pi * uniform());
  }

 private:
  std::uint64_t state_;
};

}  // namespace muslin
