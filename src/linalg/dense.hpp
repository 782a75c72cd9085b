#pragma once

#include <cstddef>
#include <span>

namespace muslin {

// The dense work on one front, in single or double precision.
//
// A front's matrix is the lower triangle of a square, column after column. Its factor is kept in
// panels of as many rows as fill a register. A panel holds one column after another, so a product
// of two panels reads memory in order (Frison et al. 2018).

struct FrontShape {
  static constexpr int row_multiple = 8;     ///< Floats in the widest register.
  static constexpr int column_multiple = 4;  ///< That are worked on at once.

  static constexpr int padded(int size, int multiple) {
    return (size + multiple - 1) / multiple * multiple;
  }

  [[nodiscard]] int first_border_row() const { return padded(pivots, row_multiple); }
  [[nodiscard]] int rows() const { return first_border_row() + padded(border, row_multiple); }
  [[nodiscard]] int factor_columns() const { return padded(pivots, column_multiple); }
  [[nodiscard]] std::size_t factor_size() const {
    return std::size_t{1} * rows() * factor_columns();
  }

  /// With room for a register that reaches past the last row.
  [[nodiscard]] std::size_t matrix_size() const {
    return std::size_t{1} * rows() * rows() + row_multiple;
  }

  /// The multiplications that eliminate the pivots.
  [[nodiscard]] double work() const {
    const double own = pivots;
    return own * (own * own / 6 + (own + border) * border / 2);
  }

  int pivots = 0;
  int border = 0;
};

/// Rows of a front's border that stay together in its parent.
struct RowRun {
  int row = 0;
  int row_in_parent = 0;
  int length = 0;
};

template <typename Real>
struct FrontMatrix {
  [[nodiscard]] Real* column(int index) const {
    return values + std::ptrdiff_t{1} * shape.rows() * index;
  }

  FrontShape shape;
  Real* values = nullptr;  ///< Aligned for the widest register, as a factor and a vector must be.
};

template <typename Real>
struct DenseOperations {
  /// Zeroes the matrix, but for ones where the pivots are padded.
  void (*clear)(FrontMatrix<Real> matrix);

  /// Adds what a child has left in its border.
  void (*extend_add)(FrontMatrix<Real> child, std::span<const RowRun> runs,
                     FrontMatrix<Real> parent);

  /// Writes the Cholesky factor of the pivots' columns, with the diagonal inverted, and leaves the
  /// Schur complement in the border. False if the matrix is not positive definite. It forks.
  bool (*eliminate)(FrontMatrix<Real> matrix, Real* factor);

  /// Solves with such a factor for the pivots' entries, and updates the others.
  void (*substitute_forward)(FrontShape shape, const Real* factor, Real* vector);

  /// Solves with its transpose for the pivots' entries, given the others.
  void (*substitute_backward)(FrontShape shape, const Real* factor, Real* vector);
};

/// Sets those that are compiled for this machine's instruction set.
void choose(DenseOperations<float>& chosen);
void choose(DenseOperations<double>& chosen);

}  // namespace muslin
