#include "linalg/dense.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/dense.cpp"
#include <hwy/foreach_target.h>

#include "base/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {
namespace {

/// Three bands by four columns of sums, with their operands, fill sixteen registers.
constexpr int tile_bands = Wide::part_count == 1 ? 3 : 1;

/// Where a tile of `target` lies, and which bands of the factor update it.
struct Tile {
  int band = 0;         // The first, counted in the factor.
  int column_band = 0;  // Counted in the factor.
  int offset = 0;       // Bands of the factor before the target's first.
};

/// Subtracts from the tile the product of its rows' and its columns' first `depth` factor columns.
template <int Bands>
HWY_INLINE void update_tile(const BandedTriangle& factor, int depth, Tile tile,
                            BandedTriangle& target) {
  std::array<const Lanes*, Bands> rows;
  std::array<Lanes*, Bands> out;
  std::array<std::array<Wide, lane_count>, Bands> sums;
  const int first_column = (tile.column_band - tile.offset) * lane_count;
  HWY_UNROLL(4) for (int b = 0; b < Bands; ++b) {
    rows[b] = factor.band(tile.band + b);
    out[b] = target.band(tile.band + b - tile.offset) + first_column;
    HWY_UNROLL(4) for (int c = 0; c < lane_count; ++c) sums[b][c] = out[b][c];
  }
  const Lanes* columns = factor.band(tile.column_band);
  for (int k = 0; k < depth; ++k) {
    HWY_UNROLL(4) for (int c = 0; c < lane_count; ++c) {
      const Wide weight = columns[k][c];
      HWY_UNROLL(4) for (int b = 0; b < Bands; ++b) {
        sums[b][c] = subtract_product(sums[b][c], rows[b][k], weight);
      }
    }
  }
  HWY_UNROLL(4) for (int b = 0; b < Bands; ++b) {
    HWY_UNROLL(4) for (int c = 0; c < lane_count; ++c) sums[b][c].store(out[b][c]);
  }
}

/// Updates the tile's columns from its band to the last.
void update_columns(const BandedTriangle& factor, int depth, Tile tile, BandedTriangle& target) {
  for (; tile.band + tile_bands <= factor.row_bands(); tile.band += tile_bands) {
    update_tile<tile_bands>(factor, depth, tile, target);
  }
  const int left = factor.row_bands() - tile.band;
  if (left == 2) update_tile<2>(factor, depth, tile, target);
  if (left == 1) update_tile<1>(factor, depth, tile, target);
}

/// Factorises a 4 x 4 block, given as its columns.
bool factorise_diagonal(Lanes* block) {
  for (int c = 0; c < lane_count; ++c) {
    const double pivot = block[c][c];
    if (!(pivot > 0)) return false;
    const double inverse = 1 / std::sqrt(pivot);
    (Wide(block[c]) * inverse).store(block[c]);
    for (int later = c + 1; later < lane_count; ++later) {
      subtract_product(block[later], block[c], block[c][later]).store(block[later]);
    }
    for (int above = 0; above < c; ++above) block[c][above] = 0;
    block[c][c] = inverse;
  }
  return true;
}

HWY_INLINE void divide_by_diagonal(const Lanes* diagonal, Lanes* block) {
  HWY_UNROLL(4) for (int c = 0; c < lane_count; ++c) {
    Wide column = block[c];
    HWY_UNROLL(4) for (int earlier = 0; earlier < c; ++earlier) {
      column = subtract_product(column, block[earlier], diagonal[earlier][c]);
    }
    (column * diagonal[c][c]).store(block[c]);
  }
}

}  // namespace

bool factorise_columns(BandedTriangle& factor) {
  for (int band = 0; band < factor.column_bands(); ++band) {
    const int first = band * lane_count;
    update_columns(factor, first, {.band = band, .column_band = band}, factor);
    Lanes* diagonal = factor.band(band) + first;
    if (!factorise_diagonal(diagonal)) return false;
    for (int below = band + 1; below < factor.row_bands(); ++below) {
      divide_by_diagonal(diagonal, factor.band(below) + first);
    }
  }
  return true;
}

void update_rest(const BandedTriangle& factor, int column_band, BandedTriangle& rest) {
  const int offset = factor.column_bands();
  const int band = offset + column_band;
  update_columns(factor, offset * lane_count, {.band = band, .column_band = band, .offset = offset},
                 rest);
}

void forward(const BandedTriangle& factor, std::span<Lanes> vector) {
  for (int band = 0; band < factor.row_bands(); ++band) {
    const Lanes* row = factor.band(band);
    std::array<Wide, lane_count> sums{vector[band], 0, 0, 0};
    for (int known = 0; known < std::min(band, factor.column_bands()); ++known, row += lane_count) {
      HWY_UNROLL(4) for (int c = 0; c < lane_count; ++c) {
        sums[c] = subtract_product(sums[c], row[c], vector[known][c]);
      }
    }
    Lanes& entries = vector[band];
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).store(entries);
    if (band >= factor.column_bands()) continue;
    for (int c = 0; c < lane_count; ++c) {
      entries[c] *= row[c][c];
      for (int r = c + 1; r < lane_count; ++r) entries[r] -= row[c][r] * entries[c];
    }
  }
}

void backward(const BandedTriangle& factor, std::span<Lanes> vector) {
  for (int band = factor.column_bands() - 1; band >= 0; --band) {
    const int first = band * lane_count;
    std::array<Wide, lane_count> sums{0, 0, 0, 0};
    for (int known = band + 1; known < factor.row_bands(); ++known) {
      const Lanes* block = factor.band(known) + first;
      HWY_UNROLL(4) for (int c = 0; c < lane_count; ++c) {
        sums[c] = subtract_product(sums[c], block[c], vector[known]);
      }
    }
    const Lanes* diagonal = factor.band(band) + first;
    Lanes& entries = vector[band];
    for (int c = lane_count - 1; c >= 0; --c) {
      double entry = entries[c] + sum(sums[c]);
      for (int r = c + 1; r < lane_count; ++r) entry -= diagonal[c][r] * entries[r];
      entries[c] = entry * diagonal[c][c];
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(factorise_columns);
HWY_EXPORT(update_rest);
HWY_EXPORT(forward);
HWY_EXPORT(backward);

bool eliminate_pivots(BandedTriangle& pivot_columns, BandedTriangle& rest) {
  if (!HWY_DYNAMIC_DISPATCH(factorise_columns)(pivot_columns)) return false;
  constexpr int blocks_per_task = 20'000;  // Products of 4 x 4 blocks: about 0.1 ms.
  const int blocks_per_band = 1 + pivot_columns.column_bands() * rest.row_bands() / 2;
  parallel_for(rest.row_bands(), 1 + blocks_per_task / blocks_per_band, [&](int band) {
    HWY_DYNAMIC_DISPATCH(update_rest)(pivot_columns, band, rest);
  });
  return true;
}

void substitute_forward(const BandedTriangle& factor, std::span<Lanes> vector) {
  HWY_DYNAMIC_DISPATCH(forward)(factor, vector);
}

void substitute_backward(const BandedTriangle& factor, std::span<Lanes> vector) {
  HWY_DYNAMIC_DISPATCH(backward)(factor, vector);
}

}  // namespace muslin
#endif
