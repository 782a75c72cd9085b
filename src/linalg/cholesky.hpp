#pragma once

#include <hwy/aligned_allocator.h>

#include <atomic>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "linalg/elimination_tree.hpp"

namespace muslin {

/// Multifrontal Cholesky factorisation of a sum of elements, in float or double. Sibling subtrees
/// run on different threads, and each sum has a fixed order, so the bytes do not depend on the
/// thread count.
template <typename Real>
class Cholesky {
 public:
  Cholesky() { choose(dense_); }

  /// Factorises the elements' sum plus a diagonal. False if that is not positive definite. An
  /// infinite entry of the diagonal holds its unknown at zero. Keeps a reference to the tree.
  [[nodiscard]] bool factorise(const EliminationTree& tree, std::span<const double> values,
                               std::span<const double> diagonal);

  /// Entries that are no unknowns come out as zero.
  [[nodiscard]] std::vector<double> solve(std::span<const double> right_side);

 private:
  /// Aligned, and not initialised.
  struct Buffer {
    void reserve(std::size_t size);

    hwy::AlignedFreeUniquePtr<Real[]> values;  // NOLINT(modernize-avoid-c-arrays)
    std::size_t capacity = 0;
  };

  /// Where a front's parts lie in the buffers.
  struct Place {
    std::size_t factor = 0;
    std::size_t vector = 0;
  };

  Buffer borrow(std::size_t size);
  void give_back(Buffer buffer);
  Buffer eliminate(int index, std::span<const double> values, std::span<const double> diagonal);
  void solve_upward(int index, std::span<const double> right_side);
  void solve_downward(int index, std::span<double> solution);

  DenseOperations<Real> dense_{};
  const EliminationTree* tree_ = nullptr;
  std::vector<Place> places_;  // By front.
  Buffer factors_;
  Buffer vectors_;  // Each front's rows of the system being solved.
  std::map<std::size_t, std::vector<Buffer>> spare_;  // For fronts' matrices, by capacity.
  std::mutex spare_mutex_;
  std::atomic<bool> indefinite_ = false;
};

}  // namespace muslin
