#pragma once

#include <cmath>
#include <span>

#include "model/controls.hpp"

namespace muslin {

inline constexpr double longest_drive = 1.0 / 60;  ///< s

/// What acts on the cloth for a short while, in which pins and colliders go straight.
struct Drive {
  double time = 0;  ///< At its start, s.
  double duration = 0;
  std::span<const Hold> holds;
  std::array<std::span<const Vec3>, 2> colliders;  ///< Their points at its start and at its end.
  std::array<std::span<const Leash>, 2> leashes;   ///< Likewise.
  Vec3 gravity;
  Air air{.density = 0};
  double drag_rate = 0;  ///< Of every velocity, 1/s.
  bool measures_forces = false;
};

/// A longer frame is taken as this many drives.
inline int drives_in(double duration) {
  return std::max(1, static_cast<int>(std::ceil(duration / longest_drive - 1e-6)));
}

}  // namespace muslin
