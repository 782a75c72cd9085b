#pragma once

#include "model/model.hpp"
#include "model/pose.hpp"

namespace muslin {

/// How near the cloth is to tearing, which it does at a load of 1.
///
/// A triangle's load is a tensor. Along each thread it is the strain over that at which the thread
/// breaks, and between them it is the force of shear over the threads' mean breaking force.
class TearLoads {
 public:
  /// Keeps references.
  TearLoads(const Model& model, const Pose& pose);

  /// The largest principal load of its triangles, as a mean by their areas.
  [[nodiscard]] double at(int vertex) const { return by_vertex_[vertex]; }

  /// Of a triangle, in space.
  [[nodiscard]] Mat3 tensor(int triangle) const;

  /// Across a triangle's edge, over its strength as a seam; 0 if it is none.
  [[nodiscard]] double on_seam(int triangle, int edge) const;

  /// At any vertex or seam.
  [[nodiscard]] double highest() const;

 private:
  const Model& model_;
  const Pose& pose_;
  std::vector<Vec3> by_triangle_;  // Weft, warp and shear.
  std::vector<double> by_vertex_;
};

}  // namespace muslin
