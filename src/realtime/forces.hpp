#pragma once

#include <span>

#include "realtime/block.hpp"

namespace muslin {

/// One thread's copy of a block's particles.
struct Workspace {
  struct Particle {
    Float3 place;  ///< From the block's first particle, which keeps the digits that matter.
    Float3 force;
  };

  std::array<Particle, Block::most_particles> particles;
  std::array<Float3, Block::most_particles> normals;
};

struct ForceSettings {
  /// 1/s. The change of curvature since the last call, times this, is taken as its rate.
  float rate = 0;
  bool normals = false;  ///< Whether they are wanted.
};

/// The elastic and viscous forces on a block's own particles, in this thread's workspace.
const Workspace& forces_on(Block& block, std::span<const Float3> places, ForceSettings settings);

}  // namespace muslin
