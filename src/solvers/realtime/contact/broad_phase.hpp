#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/contact/clusters.hpp"

namespace muslin {

/// Every point's place at the start and at the end of a while.
using Paths = std::array<std::span<const Float3>, 2>;

void refit(ClusterTree& tree, const Paths& paths, float margin);

/// A vertex and then a triangle, or two edges.
using Quartet = std::array<int, 4>;

struct Overlaps {
  std::vector<Quartet> vertex_faces;
  std::vector<Quartet> edge_pairs;
};

struct Trees {
  ClusterTree cloth;
  ClusterTree colliders;
  std::vector<Body> bodies;
  bool cloth_meets_cloth = false;
};

/// Appends the pairs that share no point and whose boxes meet, between a cluster of cloth and the
/// colliders or later cloth.
void find_overlaps(const Trees& trees, int cluster, Overlaps& overlaps);

/// Whether an edge passes through a triangle there. The boxes must hold the positions.
bool has_crossing(const Trees& trees, int cluster, std::span<const Float3> positions);

}  // namespace muslin
