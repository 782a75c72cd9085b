#pragma once

#include <algorithm>
#include <vector>

#include "solvers/realtime/hierarchy/level.hpp"
#include "solvers/realtime/hierarchy/spring.hpp"
#include "solvers/realtime/step_plan.hpp"

namespace muslin {

/// The weft, warp and shear constraints of one triangle.
struct Stretch {
  [[nodiscard]] bool is_plain() const {
    return poisson.x == 0 && std::ranges::all_of(springs, &Spring::is_linear);
  }

  Triangle corners{};
  std::array<Vec2, 3> slopes;  ///< Each corner's weight in the weft's and the warp's tangent, 1/m.
  Vec3 stiffness;              ///< At rest, times the area, J.
  std::array<Spring, 3> springs;
  Vec2 poisson;  ///< See contractions().

  // A coarse triangle shortens where the cloth folds, and lengthens where it unfolds.
  Vec2 slack;           ///< The strain of weft and warp at which it is taut.
  double firmness = 1;  ///< Its stiffness in compression, over that in tension.
};

/// All the stiffness that the face's laws can have, N/m.
Vec3 full_stretch(const Level& level, const Level::Face& face);

/// Takes on as much of the stretch stiffness as the level can bear in the steps of that plan.
std::vector<Stretch> bear_stretch(Level& level, StepPlan plan);

}  // namespace muslin
