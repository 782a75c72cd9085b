#pragma once

#include <array>
#include <vector>

#include "model/model.hpp"

namespace muslin {

/// Carries a model's vertices on its proxy, by Phong deformation (James 2020). Each follows the
/// deformation gradients at the corners of its triangle, so the surface is curved between them,
/// and its folds at the start turn with it.
class Binding {
 public:
  /// Keeps a reference to the model's proxy.
  explicit Binding(const Model& fine);

  /// A value that is linear over each of the proxy's triangles, at the model's vertices.
  [[nodiscard]] std::vector<Vec3> interpolated(const std::vector<Vec3>& values) const;

  /// Where the model's vertices are, if the proxy's are there.
  [[nodiscard]] std::vector<Vec3> carried(const std::vector<Vec3>& coarse) const;

  /// The other way round, given where the model starts.
  [[nodiscard]] std::vector<Vec3> carrier_of(const std::vector<Vec3>& fine,
                                             const std::vector<Vec3>& start) const;

 private:
  [[nodiscard]] std::vector<Mat3> gradients(const std::vector<Vec3>& coarse) const;

  const Proxy& proxy_;
  std::vector<Mat3> duals_;    // By triangle, to its two edges and its normal; times its area.
  std::vector<double> areas_;  // By vertex of the proxy: those of its triangles.
  std::vector<std::array<Vec3, 3>> arms_;  // By vertex of the model and corner, at the start.
};

}  // namespace muslin
