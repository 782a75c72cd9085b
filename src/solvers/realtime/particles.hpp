#pragma once

#include <vector>

#include "base/floats.hpp"

namespace muslin {

/// The cloth's points, in the solver's order, and then the colliders'.
struct Particles {
  /// Leaves room for a whole last batch.
  Particles(int cloth_points, int collider_points)
      : positions(cloth_points + collider_points + batch_size),
        velocities(positions.size()),
        ends(positions.size()),
        inverse_masses(positions.size()),
        cloth(cloth_points) {}

  std::vector<Float3> positions;
  std::vector<Float3> velocities;
  std::vector<Float3> ends;           ///< Of the step that is being taken.
  std::vector<float> inverse_masses;  ///< 0 for a pin or a collider.
  std::vector<Float3> impulses;       ///< Of contact, N*s; empty unless they are wanted.
  int cloth = 0;                      ///< How many are cloth.
};

}  // namespace muslin
