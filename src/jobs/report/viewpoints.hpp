#pragma once

#include "jobs/report/depth_map.hpp"
#include "jobs/report/still.hpp"

namespace muslin {

/// Both look the same way.
struct Viewpoints {
  Viewpoint whole;
  Viewpoint close;
  double cloth_in_sight = 0;  ///< Around the place, on a scale for comparing views of it.
};

/// From the side that shows the most of the cloth around a place.
Viewpoints viewpoints_on(const Still& still, Vec3 place);

}  // namespace muslin
