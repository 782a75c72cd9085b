#pragma once

#include <span>

#include "solvers/realtime/kernels/block.hpp"

namespace muslin {

/// Where a level's forces are evaluated: at position + damping_time * velocity, which gives
/// stiffness-proportional (Rayleigh) damping. Without velocities, it is at the positions.
struct ForcePoints {
  std::span<const Float3> positions;
  std::span<const Float3> velocities;
  float damping_time = 0;  ///< s
};

/// The forces that are found anew only after some steps.
struct SlowForces {
  bool renew = false;
  float rate = 0;  ///< 1/s: the change of curvature since they last were, times this, is its rate.
  float interval = 0;  ///< For which they will be held, s.
  float air_density = 0;
  std::span<const Float3> winds;
  std::span<const float> areas;
};

/// A level's arrays, with room for a whole last batch.
struct Loading {
  std::vector<float> inverse_masses;  ///< 0 at a pin.
  std::vector<Float3> slow_forces;
  std::vector<Float3> accelerations;  ///< By this level's forces alone.
};

/// Sets the accelerations of a block's own particles, and lists the strained triangles of a block
/// of the finest level.
void take_forces(Block& block, const ForcePoints& force_points, const SlowForces& slow,
                 LengthBounds bounds, Loading& loading);

}  // namespace muslin
