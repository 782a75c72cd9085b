#pragma once

#include <vector>

#include "collision/surfaces.hpp"

namespace muslin {

/// What one cloth suffers from one body in a frame. Both are bodies of the surfaces.
struct Finding {
  int cloth = 0;
  int other = 0;             ///< It may be the cloth itself.
  double amount = 0;         ///< A number of crossings, or a relative extension.
  std::vector<Vec3> places;  ///< At least one, and the worst first.
};

/// What a frame's geometry shows, whichever solver made it. A crossing is an edge that passes
/// through a triangle, where at least one of them is cloth.
struct Inspection {
  [[nodiscard]] int crossings() const;
  [[nodiscard]] int stray_crossings() const;

  std::vector<Finding> stray;          ///< Crossings for which there is no excuse.
  std::vector<Finding> pinched;        ///< Those where the colliders leave the cloth no room.
  std::vector<Finding> permitted;      ///< With itself, if it has a proxy or no self-contact.
  std::vector<Finding> overstretched;  ///< Cloth that is longer than its fabric could become.
  double strain = 0;                   ///< The largest of any edge against its rest, unsigned.
  double mean_strain = 0;
};

/// Whether one from outside, such as a file, has usable numbers and names only these bodies.
bool fits(const Inspection& inspection, const Surfaces& surfaces);

}  // namespace muslin
