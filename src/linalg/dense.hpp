#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "base/lanes.hpp"

namespace muslin {

/// The lower triangle of a matrix, cut off after some columns, in bands of four rows. A band
/// holds one Lanes for each column, so a product of two bands reads memory in order (the
/// panel-major layout of Frison et al. 2018). Sizes are counted in bands.
class BandedTriangle {
 public:
  /// Also sets every entry to zero.
  void reset(int row_bands, int column_bands) {
    row_bands_ = row_bands;
    column_bands_ = column_bands;
    columns_.resize(start(row_bands));
    // Several times faster than assign(), which stores 16 bytes at a time.
    if (!columns_.empty()) std::memset(columns_.data(), 0, columns_.size() * sizeof(Lanes));
  }

  [[nodiscard]] int row_bands() const { return row_bands_; }
  [[nodiscard]] int column_bands() const { return column_bands_; }
  [[nodiscard]] Lanes* band(int index) { return columns_.data() + start(index); }
  [[nodiscard]] const Lanes* band(int index) const { return columns_.data() + start(index); }
  double& at(unsigned row, int column) {
    return band(static_cast<int>(row / lane_count))[column][row % lane_count];
  }

 private:
  [[nodiscard]] std::size_t start(int index) const {
    const std::size_t sloping = index < column_bands_ ? index : column_bands_;
    return lane_count * (sloping * (sloping + 1) / 2 + (index - sloping) * column_bands_);
  }

  int row_bands_ = 0;
  int column_bands_ = 0;
  std::vector<Lanes> columns_;
};

/// Replaces a front's pivot columns by their Cholesky factor, with the diagonal inverted, and the
/// rest by its Schur complement. False if the matrix is not positive definite.
bool eliminate_pivots(BandedTriangle& pivot_columns, BandedTriangle& rest);

/// Solves with such a factor for the pivots' entries, and updates the others.
void substitute_forward(const BandedTriangle& factor, std::span<Lanes> vector);

/// Solves with its transpose for the pivots' entries, given the others.
void substitute_backward(const BandedTriangle& factor, std::span<Lanes> vector);

}  // namespace muslin
