#pragma once

#include <array>

namespace muslin {

inline constexpr int lane_count = 4;

/// Storage for one Wide (base/wide-inl.hpp).
struct alignas(lane_count * sizeof(double)) Lanes : std::array<double, lane_count> {};

/// How many Lanes hold that many numbers.
constexpr int lanes_for(int numbers) { return (numbers + lane_count - 1) / lane_count; }

}  // namespace muslin
