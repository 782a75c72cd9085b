#pragma once

#include <span>

#include "model/controls.hpp"

namespace muslin {

/// What acts on the cloth for a 60th of a second at most, in which colliders go straight.
struct Drive {
  double time = 0;  ///< At its start, s.
  double duration = 0;
  std::span<const Hold> holds;      ///< A change in which are rigid makes the hierarchy anew.
  std::span<const Vec3> colliders;  ///< Their points at its end.
  Vec3 gravity;
  Air air{.density = 0};
  double drag_rate = 0;            ///< Of every velocity, 1/s: a quick way to come to rest.
  std::span<Vec3> contact_forces;  ///< If it has room for each point, it gets their means, N.
};

/// A longer frame is taken as this many drives.
inline int drives_in(double duration) { return static_cast<int>(std::ceil(duration * 60 - 1e-6)); }

}  // namespace muslin
