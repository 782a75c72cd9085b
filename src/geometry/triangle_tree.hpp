#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "geometry/bvh.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// The point of a triangle that is nearest to another point.
struct Foot {
  int triangle = 0;
  std::array<double, 3> weights{};
  Vec3 place;
  double distance = 0;
};

Foot foot_on(const std::vector<Vec3>& points, const std::vector<Triangle>& triangles, int triangle,
             Vec3 point);

/// Searches the triangles of a mesh that stands still.
class TriangleTree {
 public:
  explicit TriangleTree(Mesh mesh);

  /// The nearest foot within `radius` of those that are accepted.
  [[nodiscard]] std::optional<Foot> nearest(
      Vec3 point, double radius, const std::function<bool(const Foot&)>& accept = {}) const;

  /// How many times a closed mesh with outward normals wraps a point: 0 outside, and more than 1
  /// where its parts overlap.
  [[nodiscard]] int winding_number(Vec3 point) const;

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }

 private:
  Mesh mesh_;
  Box3 box_;
  Bvh tree_;
};

}  // namespace muslin
