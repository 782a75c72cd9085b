#include "linalg/cholesky.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"

namespace muslin {
namespace {

/// Calls visit(0) and visit(1) if the front has children, at once if they are worth a thread.
void for_each_child(const Front& front, const auto& visit) {
  constexpr int elements_worth_a_thread = 200;
  if (front.subtree_elements >= elements_worth_a_thread) {
    parallel_invoke([&] { visit(0); }, [&] { visit(1); });
  } else {
    for (int side = 0; side < count(front.children); ++side) visit(side);
  }
}

int first_border_row(const Front& front) { return lanes_for(count(front.pivots)) * lane_count; }

double& entry(std::vector<Lanes>& vector, unsigned row) {
  return vector[row / lane_count][row % lane_count];
}

/// A front's matrix while it is summed: the pivots' columns, and the rest.
class FrontMatrix {
 public:
  FrontMatrix(const Front& front, BandedTriangle& pivot_columns, BandedTriangle& rest)
      : split_(first_border_row(front)) {
    const int pivot_bands = split_ / lane_count;
    const int border_bands = lanes_for(count(front.border));
    pivot_columns.reset(pivot_bands + border_bands, pivot_bands);
    rest.reset(border_bands, border_bands);
    rows_.resize(split_ + front.border.size());
    for (int row = 0; row < count(rows_); ++row) {
      if (split_ > 0) rows_[row][0] = &pivot_columns.at(row, 0);
      if (row >= split_) rows_[row][1] = &rest.at(row - split_, 0);
    }
  }

  /// For row >= column.
  double& at(int row, int column) {
    return column < split_ ? rows_[row][0][stride * column]
                           : rows_[row][1][stride * (column - split_)];
  }

  void add_element(const Front::Element& element, const double* values) {
    const std::span rows = element.rows;
    const int among_pivots = pivots_in(rows);
    auto source = element.sources.begin();
    for (int i = 0; i < count(rows); ++i) {
      const auto [pivot_part, rest_part] = rows_[rows[i]];
      int j = 0;
      for (; j < std::min(i + 1, among_pivots); ++j) {
        pivot_part[stride * rows[j]] += values[*source++];
      }
      for (; j <= i; ++j) rest_part[stride * (rows[j] - split_)] += values[*source++];
    }
  }

  /// Adds what a child left over. Its rows ascend, so its lower triangle lands in this one's.
  void add_remainder(std::span<const int> rows, const BandedTriangle& remainder) {
    const int among_pivots = pivots_in(rows);
    int first = 0;
    for (; first + lane_count <= count(rows); first += lane_count) {
      const Lanes* band = remainder.band(first / lane_count);
      const auto add_columns = [&](int part, int begin, int end, int origin) {
        const std::array to{rows_[rows[first]][part], rows_[rows[first + 1]][part],
                            rows_[rows[first + 2]][part], rows_[rows[first + 3]][part]};
        for (int j = begin; j < end; ++j) {
          const std::ptrdiff_t column = stride * (rows[j] - origin);
          const Lanes values = band[j];
          to[0][column] += values[0];
          to[1][column] += values[1];
          to[2][column] += values[2];
          to[3][column] += values[3];
        }
      };
      add_columns(0, 0, std::min(first, among_pivots), 0);
      add_columns(1, among_pivots, first, split_);
      for (int i = first; i < first + lane_count; ++i) {
        for (int j = first; j <= i; ++j) at(rows[i], rows[j]) += band[j][i - first];
      }
    }
    for (int i = first; i < count(rows); ++i) {
      const Lanes* band = remainder.band(first / lane_count);
      for (int j = 0; j <= i; ++j) at(rows[i], rows[j]) += band[j][i - first];
    }
  }

 private:
  [[nodiscard]] int pivots_in(std::span<const int> rows) const {
    return static_cast<int>(std::ranges::lower_bound(rows, split_) - rows.begin());
  }

  static constexpr std::ptrdiff_t stride = lane_count;  // Between a row's entries.
  int split_;
  std::vector<std::array<double*, 2>> rows_;  // Each row's first entry in either part.
};

}  // namespace

Cholesky::Cholesky(const EliminationTree& tree)
    : tree_(tree), factors_(tree.fronts.size()), vectors_(tree.fronts.size()) {}

bool Cholesky::factorise(std::span<const double> values, std::span<const double> diagonal) {
  indefinite_ = false;
  eliminate(count(tree_.fronts) - 1, values, diagonal);
  return !indefinite_;
}

BandedTriangle Cholesky::eliminate(int index, std::span<const double> values,
                                   std::span<const double> diagonal) {
  const Front& front = tree_.fronts[index];
  std::array<BandedTriangle, 2> remainders;
  for_each_child(front, [&](int side) {
    remainders[side] = eliminate(front.children[side], values, diagonal);
  });
  if (indefinite_) return {};

  BandedTriangle rest;
  FrontMatrix matrix(front, factors_[index], rest);
  for (int row = 0; row < first_border_row(front); ++row) {
    matrix.at(row, row) = row < count(front.pivots) ? diagonal[front.pivots[row]] : 1;
  }
  for (const Front::Element& element : front.elements) {
    matrix.add_element(element, &values[element.first_value]);
  }
  for (int side = 0; side < count(front.children); ++side) {
    matrix.add_remainder(tree_.fronts[front.children[side]].rows_in_parent, remainders[side]);
  }
  if (!eliminate_pivots(factors_[index], rest)) indefinite_ = true;
  return rest;
}

std::vector<double> Cholesky::solve(std::span<const double> right_side) {
  std::vector<double> solution(tree_.size);
  solve_upward(count(tree_.fronts) - 1, right_side);
  solve_downward(count(tree_.fronts) - 1, solution);
  return solution;
}

void Cholesky::solve_upward(int index, std::span<const double> right_side) {
  const Front& front = tree_.fronts[index];
  for_each_child(front, [&](int side) { solve_upward(front.children[side], right_side); });

  std::vector<Lanes>& vector = vectors_[index];
  vector.assign(factors_[index].row_bands(), Lanes{});
  for (int row = 0; row < count(front.pivots); ++row) {
    entry(vector, row) = right_side[front.pivots[row]];
  }
  for (const int child : front.children) {
    int child_row = first_border_row(tree_.fronts[child]);
    for (const int row : tree_.fronts[child].rows_in_parent) {
      entry(vector, row) += entry(vectors_[child], child_row++);
    }
  }
  substitute_forward(factors_[index], vector);
}

void Cholesky::solve_downward(int index, std::span<double> solution) {
  const Front& front = tree_.fronts[index];
  std::vector<Lanes>& vector = vectors_[index];
  int row = first_border_row(front);
  for (const int unknown : front.border) entry(vector, row++) = solution[unknown];
  substitute_backward(factors_[index], vector);
  row = 0;
  for (const int unknown : front.pivots) solution[unknown] = entry(vector, row++);

  for_each_child(front, [&](int side) { solve_downward(front.children[side], solution); });
}

}  // namespace muslin
