#pragma once

#include <span>
#include <vector>
#include "muslin/drape.hpp"

namespace muslin {

struct Hem {
  std::vector<Vec2> outline;  ///< As from infinitely far above.
  double doubt = 0;           ///< Of the drape coefficient, for the parts that the disc hides.
};

/// The hem hangs below the disc, so a near camera sees it drawn toward itself. This undoes that,
/// for an outline in the plane of the disc, with its origin that far below the camera.
Hem true_hem(std::span<const Vec2> seen, const Rig& rig, double camera_height);

}  // namespace muslin
