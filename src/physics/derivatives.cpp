#include "physics/derivatives.hpp"

#include <algorithm>

namespace muslin {

std::array<int, element_size> unknowns_of(const Triangle& triangle) {
  std::array<int, element_size> unknowns{};
  for (int i = 0; i < 3; ++i) {
    for (int k = 0; k < vertex_size; ++k) {
      unknowns[vertex_size * i + k] = vertex_size * triangle[i] + k;
    }
  }
  return unknowns;
}

void Derivatives::reset(const Mesh& mesh, const Pose& pose) {
  energy = 0;
  gradient.assign(vertex_size * pose.positions.size(), 0);
  // Clearing these too, and adding to them, would be two more passes over most of the matrix.
  hessian.triangles.resize(element_hessian_size * mesh.triangles.size());
  hessian.vertices.assign(pose.positions.size(), Mat3{});
  hessian.diagonal.assign(gradient.size(), 0);
  hessian.couplings.clear();
  hessian.rank_ones.clear();
  hessian.blocks.clear();
}

void Derivatives::add_linked(std::span<const Link> links, std::span<const Link> others,
                             Vec3 by_vector, const Mat3& stiffness) {
  for (const auto& [node, map] : links) {
    add_to_position(gradient, node, transposed(map) * by_vector);
    const Mat3 row = transposed(map) * stiffness;
    for (const Link& other : links) {
      if (other.node > node) continue;
      Mat3& block =
          other.node == node ? hessian.vertices[node] : hessian.blocks[{node, other.node}];
      block = block + row * other.map;
    }
    for (const Link& other : others) {
      const bool is_later = other.node > node;
      Mat3& block =
          hessian.blocks[is_later ? std::pair(other.node, node) : std::pair(node, other.node)];
      block = block + (is_later ? transposed(row * other.map) : row * other.map);
    }
  }
}

void add_block(const Mat3& block, int row, int column, std::span<double> values) {
  for (int i = row; i < row + 3; ++i) {
    for (int j = column; j < std::min(column + 3, i + 1); ++j) {
      values[i * (i + 1) / 2 + j] += component(block[i - row], j - column);
    }
  }
}

}  // namespace muslin
