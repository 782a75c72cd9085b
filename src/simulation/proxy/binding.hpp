#pragma once

#include <array>
#include <vector>

#include "geometry/smoother.hpp"
#include "model/model.hpp"

namespace muslin {

/// Carries a model's vertices on its proxy. The proxy's triangles are bulged to fit its normals
/// (Boubekeur and Alexa 2008), and their creases are rounded by a blur. What the model differs from
/// that surface at the start, its seams and pleats, then turns with it (Mancewicz et al. 2014).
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
  [[nodiscard]] std::vector<Vec3> surface(const std::vector<Vec3>& coarse,
                                          const std::vector<Mat3>& turns) const;

  const Proxy& proxy_;
  Smoother blur_;
  std::vector<Mat3> duals_;    // By triangle, to its two edges and its normal; times its area.
  std::vector<double> areas_;  // By vertex of the proxy: those of its triangles.
  std::vector<Vec3> normals_;  // By vertex of the proxy, at the start.
  std::vector<Vec3> details_;  // By vertex of the model, at the start.
};

}  // namespace muslin
