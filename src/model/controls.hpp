#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "model/air.hpp"

namespace muslin {

/// A vertex that is to be at a target when a step ends.
struct Hold {
  [[nodiscard]] bool is_rigid() const { return std::isinf(stiffness); }

  int vertex = 0;
  Vec3 target;
  double stiffness = INFINITY;  ///< N/m
};

/// What a program decides, for the end of a frame. Whatever is left out follows the model.
struct Controls {
  struct Collider {
    std::vector<Vec3> points;  ///< As in the surfaces, m; none to follow its own trajectory.
    bool deforms = false;      ///< The points are not those of a rigid motion.
  };

  Air air;
  std::map<int, Vec3> pins;         ///< Targets of pinned vertices, numbered as before any tear.
  std::vector<Hold> holds;          ///< Of vertices that need not be pinned.
  std::vector<Collider> colliders;  ///< In the model's order; the list may end early.
};

}  // namespace muslin
