#pragma once

#include <vector>

#include "collision/surfaces.hpp"

namespace muslin {

struct UntangleSettings {
  std::vector<int> layers;  ///< By cloth; a higher one lies outside a lower. Or none.
  Vec3 gravity{0, -standard_gravity, 0};
};

/// What untangle() leaves as it is.
struct UntangleReport {
  struct Place {
    int cloth = 0;
    Vec3 point;
  };
  struct Contained {
    int cloth = 0;
    int collider = 0;
  };

  std::vector<Place> crossings;      ///< That it could not undo.
  std::vector<Contained> contained;  ///< Cloth in a collider that is a container, such as a drum.
};

/// Moves cloth out of colliders and out of itself, smoothly and as little as it can. It ends most
/// of a gap away from everything, or as far as there is room.
UntangleReport untangle(const Surfaces& surfaces, std::vector<Vec3>& points,
                        const UntangleSettings& settings = {});

}  // namespace muslin
