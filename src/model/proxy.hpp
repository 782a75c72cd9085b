#pragma once

#include <array>
#include <optional>
#include <vector>

#include "collision/surfaces.hpp"
#include "geometry/simplify.hpp"

namespace muslin {

/// A coarser mesh that is simulated in place of a model's own, and drives it. It has all of the
/// model's cloths, in their order; one that asked for no proxy is in it as it is.
struct Proxy {
  /// What a triangle is cut from.
  struct Patch {
    int source = 0;  ///< A triangle of the model that it stands for.
    std::optional<std::array<Vec2, 3>> uvs;
  };

  /// The model's surfaces, with the proxy as it starts in place of their cloth.
  [[nodiscard]] Surfaces surfaces_for(const Surfaces& fine) const;

  Mesh mesh;  ///< As the model's was given.
  std::vector<Vec3> start;
  std::vector<int> sources;  ///< By vertex: the nearest of the model's.
  /// By vertex: its spacing, as far as that is wider than the model's there, m.
  std::vector<double> coarseness;
  std::vector<bool> carries;   ///< By cloth: it is not in it as it is.
  std::vector<Patch> patches;  ///< By triangle.
  std::vector<Tie> ties;       ///< By vertex of the model.
};

}  // namespace muslin
