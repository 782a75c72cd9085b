#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "linalg/dense.hpp"
#include "linalg/dissection.hpp"

namespace muslin {

/// Multifrontal Cholesky factorisation of a sum of elements. Sibling subtrees run on different
/// threads, and each sum has a fixed order, so the bytes do not depend on the thread count.
class Cholesky {
 public:
  /// Keeps a reference to the tree, which many factorisations may share.
  explicit Cholesky(const EliminationTree& tree);

  /// Factorises the elements' sum plus a diagonal. False if that is not positive definite.
  [[nodiscard]] bool factorise(std::span<const double> values, std::span<const double> diagonal);

  /// Unknowns that no element touches come out as zero.
  [[nodiscard]] std::vector<double> solve(std::span<const double> right_side);

 private:
  BandedTriangle eliminate(int index, std::span<const double> values,
                           std::span<const double> diagonal);
  void solve_upward(int index, std::span<const double> right_side);
  void solve_downward(int index, std::span<double> solution);

  const EliminationTree& tree_;
  std::vector<BandedTriangle> factors_;      // By front.
  std::vector<std::vector<Lanes>> vectors_;  // By front: its rows of the system being solved.
  std::atomic<bool> indefinite_ = false;
};

}  // namespace muslin
