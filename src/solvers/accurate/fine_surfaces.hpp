#pragma once

#include <array>
#include <span>
#include <vector>

#include "collision/surfaces.hpp"

namespace muslin {

/// A model's surfaces, with the long edges of deforming colliders halved. Their shape is the same,
/// but a point that yields then takes only a small patch along.
class FineSurfaces : public Surfaces {
 public:
  explicit FineSurfaces(const Surfaces& given);

  /// Appends the colliders' points, from those that the model's surfaces have.
  void add_collider_points(std::span<const Vec3> given, std::vector<Vec3>& points) const;

  std::vector<double> areas;  ///< By point: a third of each triangle around it, m2.

 private:
  /// By point of a collider: the two earlier ones that it lies between, or twice the given one.
  std::vector<std::array<int, 2>> parents_;
};

}  // namespace muslin
