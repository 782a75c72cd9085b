#pragma once

#include <vector>

#include "geometry/rips.hpp"
#include "model/model.hpp"

namespace muslin {

/// The order of the particles, in which neighbours lie near each other in memory. It is that of
/// the whole cloth, and the copies that tears make follow as they do in the model.
struct Layout {
  Layout(const Model& model, const Rips& rips);

  /// Takes up further rips.
  void follow(const Model& model, const Rips& rips);

  /// The model's surfaces, with the particles for the points of their cloth.
  [[nodiscard]] Surfaces surfaces_of(const Model& model) const;

  /// The triangles, in the order of their particles.
  [[nodiscard]] std::vector<int> triangle_order() const;

  Mesh whole;                       ///< Before any rip.
  std::vector<int> vertices;        ///< By particle.
  std::vector<int> particles;       ///< By vertex.
  std::vector<int> originals;       ///< By copy: the particle of the whole cloth.
  std::vector<Triangle> triangles;  ///< As they are now.
};

}  // namespace muslin
