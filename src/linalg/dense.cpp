#include "linalg/dense.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/fork.hpp"
#include "base/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/dense.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Real>
struct DenseKernels {
  using Tag = hn::CappedTag<Real, 32 / sizeof(Real)>;
  using Vec = hn::Vec<Tag>;
  static constexpr int height = static_cast<int>(hn::MaxLanes(Tag()));  // Of a panel.
  static constexpr int group = FrontShape::column_multiple;

  /// Three panels by four columns of sums, with their operands, fill sixteen registers.
  static constexpr int tile_panels = 3;

  /// Entries fade with distance. Those below this are dropped, lest products of two be subnormal,
  /// which is slow.
  static constexpr Real negligible = sizeof(Real) == 4 ? 1e-18 : 1e-150;

  template <typename Value>
  struct Panels {
    [[nodiscard]] HWY_INLINE Value* at(unsigned row, int column) const {
      return values + (std::ptrdiff_t{1} * (row / height) * width + column) * height + row % height;
    }

    Value* values;
    int width;
  };

  struct Span {
    int first, end;
  };

  /// Subtracts from a tile of the matrix the product of some columns of the factor.
  template <int Count>
  static HWY_INLINE void update_tile(FrontMatrix<Real> matrix, Panels<Real> factor, Span depth,
                                     int row, int column) {
    std::array<const Real*, Count> rows;
    std::array<const Real*, group> weights;
    std::array<std::array<Vec, group>, Count> sums;
    HWY_UNROLL(4) for (int p = 0; p < Count; ++p) rows[p] = factor.at(row + p * height, 0);
    HWY_UNROLL(4) for (int c = 0; c < group; ++c) {
      weights[c] = height < group ? factor.at(column + c, 0) : factor.at(column, 0) + c;
      HWY_UNROLL(4) for (int p = 0; p < Count; ++p) {
        sums[p][c] = hn::Load(Tag(), matrix.column(column + c) + row + p * height);
      }
    }
    for (int k = depth.first * height; k < depth.end * height; k += height) {
      HWY_UNROLL(4) for (int c = 0; c < group; ++c) {
        const Vec weight = hn::Set(Tag(), weights[c][k]);
        HWY_UNROLL(4) for (int p = 0; p < Count; ++p) {
          sums[p][c] = hn::NegMulAdd(hn::Load(Tag(), rows[p] + k), weight, sums[p][c]);
        }
      }
    }
    HWY_UNROLL(4) for (int c = 0; c < group; ++c) {
      HWY_UNROLL(4) for (int p = 0; p < Count; ++p) {
        hn::Store(sums[p][c], Tag(), matrix.column(column + c) + row + p * height);
      }
    }
  }

  /// The same for some columns, from the diagonal down.
  static HWY_NOINLINE void update(FrontMatrix<Real> matrix, Panels<Real> factor, Span depth,
                                  Span columns) {
    const int rows = matrix.shape.rows();
    for (int top = columns.first / height * height; top < rows; top += tile_panels * height) {
      const int bottom = std::min(rows, top + tile_panels * height);
      for (int column = columns.first; column < std::min(columns.end, bottom); column += group) {
        const int row = std::max(top, column / height * height);
        switch ((bottom - row) / height) {
          case 1:
            update_tile<1>(matrix, factor, depth, row, column);
            break;
          case 2:
            update_tile<2>(matrix, factor, depth, row, column);
            break;
          default:
            update_tile<tile_panels>(matrix, factor, depth, row, column);
        }
      }
    }
  }

  /// Factorises a group of columns that have had all their updates.
  static HWY_INLINE bool factorise_group(FrontMatrix<Real> matrix, Panels<Real> factor, int first) {
    std::array<std::array<Real, group>, group> block{};  // Its diagonal block, by row.
    HWY_UNROLL(4) for (int c = 0; c < group; ++c) {
      HWY_UNROLL(4) for (int r = c; r < group; ++r) {
        Real entry = matrix.column(first + c)[first + r];
        for (int k = 0; k < c; ++k) entry -= block[r][k] * block[c][k];
        if (r == c && !(entry > 0)) return false;
        block[r][c] = r == c ? 1 / std::sqrt(entry) : entry * block[c][c];
      }
    }
    const int top = first / height * height;
    for (int row = top; row < matrix.shape.rows(); row += height) {
      std::array<Vec, group> columns;
      HWY_UNROLL(4) for (int c = 0; c < group; ++c) {
        Vec own = hn::Load(Tag(), matrix.column(first + c) + row);
        HWY_UNROLL(4) for (int k = 0; k < c; ++k) {
          own = hn::NegMulAdd(columns[k], hn::Set(Tag(), block[c][k]), own);
        }
        own = own * hn::Set(Tag(), block[c][c]);
        columns[c] = hn::IfThenZeroElse(hn::Abs(own) < hn::Set(Tag(), negligible), own);
        hn::Store(columns[c], Tag(), factor.at(row, first + c));
      }
    }
    for (int c = 0; c < group; ++c) {
      for (int row = top; row < first + c; ++row) *factor.at(row, first + c) = 0;
      *factor.at(first + c, first + c) = block[c][c];
    }
    return true;
  }

  // A block of columns is factorised looking left, and then updates all later ones, on any threads.
  static bool eliminate(FrontMatrix<Real> matrix, Real* values) {
    constexpr int block = 128;
    constexpr int strip = 24;                // Of the later columns, for one task.
    constexpr int worth_a_task = 2'000'000;  // Multiplications: about 0.1 ms.
    const FrontShape shape = matrix.shape;
    const Panels<Real> factor{values, shape.factor_columns()};
    const int last = shape.first_border_row() + shape.border;
    for (int first = 0; first < factor.width; first += block) {
      const Span depth{first, std::min(first + block, factor.width)};
      for (int column = first; column < depth.end; column += group) {
        if (column > first) update(matrix, factor, {first, column}, {column, column + group});
        if (!factorise_group(matrix, factor, column)) return false;
      }
      const int later = depth.end == factor.width ? shape.first_border_row() : depth.end;
      const int work = 1 + strip * (depth.end - first) * (last - later) / 2;
      fork_for((last - later + strip - 1) / strip, 1 + worth_a_task / work, [&](int index) {
        const int column = later + strip * index;
        update(matrix, factor, {first, std::min(depth.end, shape.pivots)},
               {column, std::min(column + strip, last)});
      });
    }
    return true;
  }

  static void clear(FrontMatrix<Real> matrix) {
    const int rows = matrix.shape.rows();
    for (int column = 0; column < rows; column += group) {
      for (int row = column / height * height; row < rows; row += height) {
        HWY_UNROLL(4) for (int c = 0; c < group; ++c) {
          hn::Store(hn::Zero(Tag()), Tag(), matrix.column(column + c) + row);
        }
      }
    }
    for (int pad = matrix.shape.pivots; pad < matrix.shape.first_border_row(); ++pad) {
      matrix.column(pad)[pad] = 1;
    }
  }

  /// It rewrites a few entries past the end as they were.
  static HWY_INLINE void add_run(const Real* from, int length, Real* to) {
    for (; length > height; length -= height, from += height, to += height) {
      hn::StoreU(hn::LoadU(Tag(), to) + hn::LoadU(Tag(), from), Tag(), to);
    }
    const Vec last = hn::IfThenElseZero(hn::FirstN(Tag(), length), hn::LoadU(Tag(), from));
    hn::StoreU(hn::LoadU(Tag(), to) + last, Tag(), to);
  }

  static void extend_add(FrontMatrix<Real> child, std::span<const RowRun> runs,
                         FrontMatrix<Real> parent) {
    for (int j = 0; j < count(runs); ++j) {
      const RowRun columns = runs[j];
      for (int i = j; i < count(runs); ++i) {
        const RowRun rows = runs[i];
        const Real* from = child.column(columns.row) + rows.row;
        Real* to = parent.column(columns.row_in_parent) + rows.row_in_parent;
        for (int c = 0; c < columns.length; ++c) {
          const int above = i == j ? c : 0;
          add_run(from + above, rows.length - above, to + above);
          from += child.shape.rows();
          to += parent.shape.rows();
        }
      }
    }
  }

  static void forward(FrontShape shape, const Real* values, Real* vector) {
    const Panels<const Real> factor{values, shape.factor_columns()};
    for (int row = 0; row < shape.rows(); row += height) {
      const Real* panel = factor.at(row, 0);
      const int known = std::min(row / group * group, factor.width);
      std::array sums{hn::Load(Tag(), vector + row), hn::Zero(Tag()), hn::Zero(Tag()),
                      hn::Zero(Tag())};
      for (int k = 0; k < known; k += group) {
        HWY_UNROLL(4) for (int c = 0; c < group; ++c) {
          sums[c] = hn::NegMulAdd(hn::Load(Tag(), panel + (k + c) * height),
                                  hn::Set(Tag(), vector[k + c]), sums[c]);
        }
      }
      hn::Store((sums[0] + sums[1]) + (sums[2] + sums[3]), Tag(), vector + row);
      const int end = std::min(row + height, shape.pivots);
      for (int c = known; c < end; ++c) {
        if (c >= row) vector[c] *= panel[c * height + c - row];
        for (int r = std::max(c + 1, row); r < end; ++r) {
          vector[r] -= panel[c * height + r - row] * vector[c];
        }
      }
    }
  }

  static void backward(FrontShape shape, const Real* values, Real* vector) {
    const Panels<const Real> factor{values, shape.factor_columns()};
    thread_local std::vector<Real> partial;  // By column, the sums of each lane's rows.
    partial.assign(factor.width * height, 0);
    for (int row = shape.rows() - height; row >= 0; row -= height) {
      const Real* panel = factor.at(row, 0);
      const int end = std::min(row + height, shape.pivots);
      for (int c = end - 1; c >= row; --c) {
        Real sum = hn::GetLane(hn::SumOfLanes(Tag(), hn::LoadU(Tag(), &partial[c * height])));
        for (int r = c + 1; r < end; ++r) sum += panel[c * height + r - row] * vector[r];
        vector[c] = (vector[c] - sum) * panel[c * height + c - row];
      }
      const Vec entries = hn::Load(Tag(), vector + row);
      Real* sums = partial.data();
      for (int k = 0; k < std::min(row, shape.pivots) * height; k += height) {
        const Vec sum = hn::MulAdd(hn::Load(Tag(), panel + k), entries, hn::LoadU(Tag(), sums + k));
        hn::StoreU(sum, Tag(), sums + k);
      }
    }
  }
};

template <typename Real>
constexpr DenseOperations<Real> operations{
    DenseKernels<Real>::clear, DenseKernels<Real>::extend_add, DenseKernels<Real>::eliminate,
    DenseKernels<Real>::forward, DenseKernels<Real>::backward};

void choose_singles(DenseOperations<float>& chosen) { chosen = operations<float>; }
void choose_doubles(DenseOperations<double>& chosen) { chosen = operations<double>; }

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(choose_singles);
HWY_EXPORT(choose_doubles);

void choose(DenseOperations<float>& chosen) { HWY_DYNAMIC_DISPATCH(choose_singles)(chosen); }
void choose(DenseOperations<double>& chosen) { HWY_DYNAMIC_DISPATCH(choose_doubles)(chosen); }

}  // namespace muslin
#endif
