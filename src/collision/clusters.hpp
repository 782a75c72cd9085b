#pragma once

#include <span>
#include <vector>

#include "base/floats.hpp"
#include "collision/surfaces.hpp"

namespace muslin {

/// A box at the start and at the end of a while. Two that lie apart along one axis at both times
/// never meet, however fast they travel together.
struct MovingBox {
  std::array<Float3, 2> low;
  std::array<Float3, 2> high;
};

/// A batch of vertices, edges or triangles.
struct Features {
  using Coordinates = std::array<Batched<float>, 3>;

  int size = 0;
  std::array<Batched<int>, 3> points{};  ///< A vertex's or an edge's last is repeated.
  std::array<Coordinates, 2> low;        ///< As in MovingBox.
  std::array<Coordinates, 2> high;
};

/// A few joined triangles, with the vertices and edges that they are the first to use.
struct Cluster {
  int body = 0;
  Features faces;
  Batched<int> triangles{};  ///< The faces' indices in the surfaces.
  std::vector<Features> corners;
  std::vector<Features> edges;
  std::vector<int> neighbours;  ///< The clusters that share a vertex.
  Float3 axis;                  ///< Of a cone that holds the faces' normals.
  bool has_border = false;      ///< One of its vertices is on a border.
  bool changed = false;         ///< Since the last search, if that is to be mended in part.
  float spread = 0;             ///< The distance from the axis to the farthest of them.
};

struct ClusterTree {
  /// In depth-first order.
  struct Node {
    MovingBox box;
    int last_cluster = 0;   ///< The highest under it. A leaf has only that.
    int end = 0;            ///< Of its subtree.
    bool is_stale = false;  ///< A path under it has changed; see refit_stale().
  };

  std::vector<Cluster> clusters;
  std::vector<Node> nodes;
  std::vector<int> leaves;  ///< By cluster.
};

/// Of some of the surfaces' triangles. It has no boxes yet.
ClusterTree cluster_tree(const Surfaces& surfaces, std::span<const int> triangles);

}  // namespace muslin
