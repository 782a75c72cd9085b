#pragma once

#include <array>
#include <span>
#include <vector>

#include "muslin/mesh.hpp"

namespace muslin {

/// A place on a triangle, by barycentric coordinates.
struct Tie {
  Triangle corners{};
  std::array<double, 3> weights{};
};

struct Simplified {
  Mesh mesh;                 ///< Its vertices are some of the original's, in the same order.
  std::vector<int> sources;  ///< Which ones.
  std::vector<Tie> ties;     ///< The nearest place to each of the original's vertices.
};

/// Thins out any mesh until few vertices have another within their radius. Topology, borders and
/// the outline of what is pinned are kept.
Simplified simplify(const Mesh& mesh, std::span<const double> radii,
                    const std::vector<bool>& pinned);

}  // namespace muslin
