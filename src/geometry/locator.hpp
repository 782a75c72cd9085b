#pragma once

#include <array>
#include <vector>

#include "geometry/box.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// Finds the triangle of a mesh that holds a UV point.
class UvLocator {
 public:
  struct Place {
    int triangle = -1;
    std::array<double, 3> weights{};
  };

  /// Keeps a reference to the mesh.
  explicit UvLocator(const Mesh& mesh);

  /// A point outside the mesh gets a triangle close by, and a negative weight.
  [[nodiscard]] Place locate(Vec2 point) const;

 private:
  [[nodiscard]] std::array<int, 2> cell_of(Vec2 point) const;

  const Mesh& mesh_;
  Box2 box_;
  int cells_per_side_;
  std::vector<std::vector<int>> cells_;  // The triangles whose boxes touch each.
};

}  // namespace muslin
