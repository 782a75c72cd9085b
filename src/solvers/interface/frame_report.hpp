#pragma once

#include <span>
#include <vector>

#include "collision/surfaces.hpp"
#include "model/solid_search.hpp"

namespace muslin {

/// Of contact with its friction, in N.
struct ContactForces {
  ContactForces() = default;
  explicit ContactForces(const Surfaces& surfaces)
      : by_vertex(surfaces.cloth_points),
        by_body(surfaces.bodies.size()),
        torques(surfaces.bodies.size()),
        of_holds(surfaces.cloth_points) {}

  void add(int body, Vec3 place, Vec3 force) {
    by_body[body] += force;
    torques[body] += cross(place, force);
  }

  /// On both of its colliders.
  void add(const Surfaces& surfaces, const SolidTouch& touch, Vec3 force) {
    add(surfaces.cloths + touch.colliders[0], touch.place, force);
    add(surfaces.cloths + touch.colliders[1], touch.place, -1 * force);
  }

  std::vector<Vec3> by_vertex;  ///< Of cloth.
  std::vector<Vec3> by_body;    ///< Of the surfaces. Only the colliders' are kept.
  std::vector<Vec3> torques;    ///< Likewise, about the origin, N*m.
  std::vector<Vec3> of_holds;   ///< By vertex of cloth: with which it pulls on its pins.
};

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
