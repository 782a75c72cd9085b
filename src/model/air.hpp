#pragma once

#include <cstdint>
#include <vector>

#include "base/math.hpp"

namespace muslin {

struct Air {
  double density = 1.2;  ///< kg/m3
  Vec3 wind;             ///< The mean, m/s.
  double gusts = 0;      ///< The root mean square of each component's changes, over the mean speed.
  std::uint64_t seed = 0;
};

inline bool is_gusty(const Air& air) { return air.gusts * norm(air.wind) > 0; }

/// It adds flow * sin(waves . place + phase) to the wind, where the place drifts with the air.
struct Eddy {
  Vec3 waves;  ///< rad/m
  Vec3 flow;
  double phase = 0;
};

inline constexpr int eddy_count = 16;
std::array<Eddy, eddy_count> eddies_of(const Air& air);

/// Gusts are a frozen field of eddies, 0.3 to 10 m across, that the mean wind carries along.
std::vector<Vec3> wind_at(const Air& air, const std::vector<Vec3>& places, double time);

}  // namespace muslin
