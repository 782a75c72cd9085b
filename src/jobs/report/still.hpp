#pragma once

#include <vector>

#include "simulation/inspection/inspector.hpp"

namespace muslin {

/// One frame of a run, as a report draws it.
struct Still {
  /// The points are those of the model's surfaces.
  Still(const Model& model, const std::vector<Vec3>& points);

  [[nodiscard]] bool is_cloth(int point) const { return point < count(strains); }

  /// For cloth that they hide.
  [[nodiscard]] Still without_colliders() const;

  Mesh mesh;                    ///< The cloths, and then the colliders.
  std::vector<int> body_of;     ///< By point.
  std::vector<double> strains;  ///< By point of cloth, unsigned.
  std::vector<JudgedCrossing> crossings;
  Vec3 up;  ///< Against gravity.
  /// By point: whether it is of a floor, a wall or a far prop, which a picture need not hold.
  std::vector<bool> is_scenery;
};

}  // namespace muslin
