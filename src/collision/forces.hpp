#pragma once

#include <span>
#include <vector>
#include "collision/contact.hpp"
#include "collision/surfaces.hpp"

namespace muslin {

/// With friction, in N.
struct ContactForces {
  ContactForces() = default;
  ContactForces(const Surfaces& surfaces, std::span<const Vec3> by_point);

  std::vector<Vec3> by_vertex;  ///< Of cloth.
  std::vector<Vec3> by_body;
};

/// Of contacts as a step has left them, with their points at its end.
ContactForces forces_of(std::span<const Contact> contacts, const Surfaces& surfaces,
                        std::span<const Vec3> points);

}  // namespace muslin
