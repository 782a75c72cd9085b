#pragma once

#include <vector>

#include "muslin/mesh.hpp"

namespace muslin {

/// A mesh whose edges can be collapsed and flipped. Vertices keep their places and numbers.
class EditableMesh {
 public:
  explicit EditableMesh(const Mesh& mesh);

  [[nodiscard]] Vec3 position(int vertex) const { return positions_[vertex]; }
  [[nodiscard]] const Triangle& triangle(int index) const { return triangles_[index]; }

  /// None, once the vertex has been collapsed.
  [[nodiscard]] const std::vector<int>& triangles_at(int vertex) const { return stars_[vertex]; }
  [[nodiscard]] std::vector<int> neighbours(int vertex) const;

  /// The third corner of each triangle on an edge.
  [[nodiscard]] std::vector<int> wings(int from, int to) const;

  /// The quality, up to 1 for an equilateral one, of the worst triangle that a collapse would
  /// reshape. It is 0 if the collapse would fold the surface, cut much off it or change its
  /// topology.
  [[nodiscard]] double quality_of_collapse(int from, int to) const;
  void collapse(int from, int to);

  /// Whether a collapse that may change the topology leaves every vertex a triangle with an area.
  [[nodiscard]] bool can_merge(int from, int to) const;

  /// Flips the edge if that makes its two triangles rounder (Delaunay) and hardly moves them.
  bool flip_if_better(int from, int to);

  [[nodiscard]] std::vector<int> triangles_left() const;

 private:
  [[nodiscard]] Vec3 area_with(int index, int old_corner, int new_corner) const;
  [[nodiscard]] bool keeps_topology(int from, int to) const;
  void replace(int index, int old_corner, int new_corner);

  std::vector<Vec3> positions_;
  std::vector<Triangle> triangles_;
  std::vector<std::vector<int>> stars_;
};

}  // namespace muslin
