#pragma once

#include <vector>

#include "realtime/level.hpp"
#include "realtime/pace.hpp"

namespace muslin {

/// The weft, warp and shear constraints of one triangle.
struct Stretch {
  Triangle corners{};
  std::array<Vec2, 3> slopes;  ///< Each corner's weight in the weft's and the warp's tangent, 1/m.
  Vec3 stiffness;              ///< Times the area, J.

  // A coarse triangle shortens where the cloth folds, and lengthens where it unfolds.
  Vec2 slack;           ///< The strain of weft and warp at which it is taut.
  double firmness = 1;  ///< Its stiffness in compression, over that in tension.
};

/// Takes on as much of the stretch stiffness as the level can bear at that pace.
std::vector<Stretch> bear_stretch(Level& level, Pace pace);

}  // namespace muslin
