#pragma once

#include <span>
#include <vector>

#include "collision/clusters.hpp"

namespace muslin {

// The one search for pairs that may touch, which both solvers use: trees of moving boxes in single
// precision, over clusters that fill a vector register.

/// Every point's place at the start and at the end of a while.
using Paths = std::array<std::span<const Float3>, 2>;

void refit(ClusterTree& tree, const Paths& paths, float margin);

/// The boxes alone, where only the paths of those clusters have changed.
void refit(ClusterTree& tree, std::span<const int> clusters, const Paths& paths, float margin);

/// Only the leaves that are marked as stale. Marks the nodes above them too.
void refit_stale(ClusterTree& tree, const Paths& paths, float margin);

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
  /// Neighbouring clusters whose normals agree are then not searched against each other, which is
  /// far quicker. Those at a border still are, since the lips of a slit can slide over each other.
  bool skips_smooth_patches = false;
};

/// Without boxes yet. The bodies that are `left_out`, if any, are in neither tree.
Trees trees_of(const Surfaces& surfaces, const std::vector<bool>& left_out = {});

/// Appends the pairs that share no point and whose boxes meet, between a cluster of cloth and the
/// colliders or later cloth.
void find_overlaps(const Trees& trees, int cluster, Overlaps& overlaps);

/// The same, where either of the two clusters is stale.
void find_stale_overlaps(const Trees& trees, int cluster, Overlaps& overlaps);

/// The same for a changed cluster of either tree, against all that are unchanged or later.
void find_new_overlaps(const Trees& trees, const ClusterTree& tree, int cluster,
                       Overlaps& overlaps);

struct EdgeAndFace {
  std::array<int, 2> edge{};
  int face = 0;  ///< Its index in the surfaces.
};

/// Likewise, the pairs of an edge and a triangle.
void find_edges_at_faces(const Trees& trees, int cluster, std::vector<EdgeAndFace>& pairs);

/// Of those, the ones whose edge passes through the triangle, as far as single precision can tell.
/// The boxes must hold the positions.
void find_piercings(const Trees& trees, int cluster, std::span<const Float3> positions,
                    std::vector<EdgeAndFace>& pairs);

}  // namespace muslin
