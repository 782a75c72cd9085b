#pragma once

#include <vector>

#include "simulation/inspection/inspector.hpp"

namespace muslin {

/// One frame of a run, as a report draws it.
struct Still {
  /// The points are those of the model's surfaces.
  Still(const Model& model, const std::vector<Vec3>& points);

  Mesh mesh;                    ///< The cloths, and then the colliders.
  std::vector<int> body_of;     ///< By point.
  std::vector<double> strains;  ///< By point of cloth, unsigned.
  std::vector<JudgedCrossing> crossings;
  Vec3 up;                    ///< Against gravity.
  std::vector<Vec3> subject;  ///< The points of the cloth and of the body that wears it.
};

}  // namespace muslin
