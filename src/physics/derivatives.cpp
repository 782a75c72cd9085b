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
}

void add_block(const Mat3& block, int row, int column, std::span<double> values) {
  for (int i = row; i < row + 3; ++i) {
    for (int j = column; j < std::min(column + 3, i + 1); ++j) {
      values[i * (i + 1) / 2 + j] += component(block[i - row], j - column);
    }
  }
}

}  // namespace muslin
