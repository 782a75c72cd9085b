#include "solvers/realtime/hierarchy/galerkin.hpp"

#include <Eigen/SparseCore>
#include <algorithm>

#include "base/random.hpp"

namespace muslin {
namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Dense = Eigen::VectorXd;

Sparse sparse_of(int rows, int columns, const std::vector<Eigen::Triplet<double>>& entries) {
  Sparse matrix(rows, columns);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

Sparse assembled(int vertices, std::span<const Triangle> triangles,
                 std::span<const Stiffness> stiffness) {
  std::vector<Eigen::Triplet<double>> entries;
  for (int index = 0; index < count(triangles); ++index) {
    for (int i = 0; i < 9; ++i) {
      entries.emplace_back(triangles[index][i / 3], triangles[index][i % 3],
                           stiffness[index][i / 3][i % 3]);
    }
  }
  return sparse_of(vertices, vertices, entries);
}

Sparse prolongation_of(const Level& fine, const Level& coarse) {
  std::vector<Eigen::Triplet<double>> entries;
  for (int node = 0; node < count(fine.ties); ++node) {
    const auto& [corners, weights] = fine.ties[node];
    for (int i = 0; i < 3; ++i) {
      if (weights[i] > 0) entries.emplace_back(node, corners[i], weights[i]);
    }
  }
  return sparse_of(count(fine.sources), count(coarse.sources), entries);
}

/// The multilevel preconditioner of Bramble, Pasciak and Xu (1990).
struct Preconditioner {
  [[nodiscard]] Dense operator()(const Dense& loads, int level = 0) const {
    Dense result = loads.cwiseQuotient(diagonals[level]);
    if (level + 1 == count(diagonals)) return result;
    return result +
           prolongations[level] * (*this)(prolongations[level].transpose() * loads, level + 1);
  }

  std::vector<Sparse> prolongations;
  std::vector<Dense> diagonals;
};

/// By the power method, which comes from below. The margin covers what it leaves.
double largest_eigenvalue(const Sparse& matrix, const Preconditioner& preconditioner) {
  constexpr int iterations = 30;
  constexpr double margin = 1.05;
  Random random(0);
  Dense motion(matrix.rows());
  for (double& value : motion) value = random.uniform(-1, 1);
  double value = 0;
  for (int done = 0; done < iterations; ++done) {
    const Dense loads = matrix * motion;
    const Dense next = preconditioner(loads);
    value = next.dot(loads) / motion.dot(loads);
    motion = next.normalized();
  }
  return margin * value;
}

}  // namespace

// Each level's diagonal has the absolute row sums of its Galerkin matrix. Scaled by the largest
// eigenvalue of the preconditioned stiffness, they bound every splitting of a motion (Xu 1992).
void set_springs(std::span<const Triangle> triangles, std::span<const Stiffness> stiffness,
                 std::vector<Level>& levels) {
  const Sparse finest = assembled(count(levels[0].sources), triangles, stiffness);
  const int strained_levels = std::max(count(levels) - 1, 1);  // A whole piece has no strain.
  Preconditioner preconditioner;
  Sparse matrix = finest;
  for (int level = 0; level < strained_levels; ++level) {
    if (level > 0) {
      const Sparse& prolongation = preconditioner.prolongations.emplace_back(
          prolongation_of(levels[level - 1], levels[level]));
      matrix = Sparse(prolongation.transpose()) * Sparse(matrix * prolongation);
    }
    constexpr double limp = 1e-20;  // N/m, for a vertex that has no triangle.
    preconditioner.diagonals.emplace_back(
        (matrix.cwiseAbs() * Dense::Ones(matrix.cols())).cwiseMax(limp));
  }
  const double scale = largest_eigenvalue(finest, preconditioner);
  for (int level = 0; level < strained_levels; ++level) {
    for (const double sum : preconditioner.diagonals[level]) {
      levels[level].springs.push_back(scale * sum);
    }
  }
  levels.back().springs.resize(levels.back().sources.size());
}

}  // namespace muslin
