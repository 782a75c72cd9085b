#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "model/air.hpp"
#include "model/pin.hpp"

namespace muslin {

/// A vertex that is to be at a target when a step ends.
struct Hold {
  [[nodiscard]] bool is_rigid() const { return std::isinf(stiffness); }

  int vertex = 0;
  Vec3 target;
  double stiffness = INFINITY;  ///< N/m
};

/// What keeps a vertex near the place that a skeleton gives it.
struct Leash {
  /// By which it is too far from its place, and too far behind that. Each is 0 or points away.
  [[nodiscard]] std::array<Vec3, 2> excesses(Vec3 position) const {
    const Vec3 offset = position - place;
    return {offset - at_most(offset, length),
            std::min(dot(offset, normal) + backstop, 0.0) * normal};
  }

  int vertex = 0;
  Vec3 place;
  Vec3 normal;
  double length = INFINITY;    ///< m
  double backstop = INFINITY;  ///< How far it may go against the normal, m.
};

/// What a program decides, for the end of a frame. Whatever is left out follows the model.
struct Controls {
  struct Collider {
    std::vector<Vec3> points;  ///< As in the surfaces, m; none to follow its own trajectory.
    bool deforms = false;      ///< The points are not those of a rigid motion.
    Affine placement;          ///< Of its own trajectory.
  };

  /// A program's own pin on one vertex.
  struct Grasp {
    Vec3 target;
    Pin::Attachment attachment{.triangle = -1};  ///< In place of that, if it has a triangle.
    double stiffness = INFINITY;                 ///< N/m
  };

  Air air;
  std::map<int, Vec3> pins;         ///< Targets of pinned vertices, numbered as before any tear.
  std::vector<Hold> holds;          ///< Of vertices that need not be pinned, for this frame alone.
  std::vector<Collider> colliders;  ///< In the model's order; the list may end early.
  std::map<int, Grasp> grasps;      ///< By vertex.
  std::vector<int> released;        ///< The vertices that the model's pins let go, in order.
  std::vector<Leash> leashes;
  Affine placement;  ///< Of the character, and so of the pins' own motions.
  double felt = 1;   ///< The share of its change that the cloth feels.
};

}  // namespace muslin
