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
  std::vector<int> triangle_sources;  ///< By triangle: the original's that it grew from.
  std::vector<Tie> ties;              ///< The nearest place to each of the original's vertices.
};

/// The two vertices of an edge, the lower first.
using Edge = std::array<int, 2>;

/// What a simplification keeps, besides topology and borders.
struct Outlines {
  std::vector<bool> pinned;  ///< By vertex, or none: the outline of those.
  std::vector<Edge> seams;   ///< In order. No triangle will span one.
  double speck = 0;  ///< But pinholes, fins and the like are lost if their edges are shorter.
};

/// Thins out any mesh until few vertices have another within their radius.
Simplified simplify(const Mesh& mesh, std::span<const double> radii, const Outlines& outlines = {});

}  // namespace muslin
