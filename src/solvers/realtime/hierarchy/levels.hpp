#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/simplify.hpp"

namespace muslin {

/// A triangle's share of a scalar matrix that is at least as stiff as the cloth, N/m.
using Stiffness = std::array<std::array<double, 3>, 3>;

/// The cloth at one resolution.
struct Level {
  /// By node, N/m. Let any motion of the cloth be split into a detail on each level. Then it stores
  /// no more energy than these springs would, if each were stretched by its node's detail.
  std::vector<float> springs;
  std::vector<Tie> ties;  ///< By node, to the next level. The last level has none.

  // For drawing.
  std::vector<int> sources;  ///< By node: a vertex of the finest level.
  std::vector<Triangle> triangles;
};

/// The mesh, and then copies of it that have about a quarter of the vertices each. The last level
/// has one node for each piece of cloth. `stiffness` is by triangle.
std::vector<Level> levels_of(const Mesh& mesh, std::span<const Stiffness> stiffness);

/// The mesh alone.
std::vector<Level> single_level(const Mesh& mesh, std::span<const Stiffness> stiffness);

}  // namespace muslin
