#pragma once

#include <span>
#include <vector>

#include "collision/surfaces.hpp"

namespace muslin {

/// With friction, in N.
struct ContactForces {
  std::vector<Vec3> by_vertex;  ///< Of cloth.
  std::vector<Vec3> by_body;
};

ContactForces sum_forces(const Surfaces& surfaces, std::span<const Vec3> by_point);

/// How one frame went.
struct FrameReport {
  int steps = 0;
  int factorisations = 0;
  int rough_steps = 0;   ///< That missed the tolerance even at the shortest step.
  int crossings = 0;     ///< Edges that pass through a triangle at the frame's end.
  Vec3 crossing_place;   ///< Of one of them.
  ContactForces forces;  ///< Empty unless the settings ask for them.
};

}  // namespace muslin
