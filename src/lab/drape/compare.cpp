#include "lab/drape/compare.hpp"

#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/statistics.hpp"

namespace muslin {
namespace {

constexpr int permutations = 4999;
constexpr double different_below = 0.01;
constexpr double same_above = 0.05;

class PooledDistances {
 public:
  explicit PooledDistances(const std::vector<Drape>& drapes) {
    for (const Drape& a : drapes) {
      std::vector<double>& row = rows_.emplace_back();
      for (const Drape& b : drapes) {
        row.push_back(1 - similarity(a, b) + std::abs(a.coefficient - b.coefficient));
      }
      row_sums_.push_back(std::accumulate(row.begin(), row.end(), 0.0));
    }
  }

  /// The energy distance between some of the drapes and the rest.
  [[nodiscard]] double between(std::span<const int> chosen) const {
    double within = 0;
    double across = 0;
    for (const int i : chosen) {
      across += row_sums_[i];
      for (const int j : chosen) within += rows_[i][j];
    }
    across -= within;
    const double rest =
        std::accumulate(row_sums_.begin(), row_sums_.end(), 0.0) - within - 2 * across;
    const double m = count(chosen);
    const double n = count(rows_) - m;
    return 2 * across / (m * n) - within / (m * m) - rest / (n * n);
  }

 private:
  std::vector<std::vector<double>> rows_;
  std::vector<double> row_sums_;
};

/// The least p-value that the test can give: the share of all partitions that are the given one, or
/// that one with its sides swapped.
double smallest_p_value(int first, int second) {
  double share = first == second ? 2 : 1;
  for (int i = 1; i <= first; ++i) share *= 1.0 * i / (second + i);
  return share;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::inconclusive) return "inconclusive";
  return verdict == Verdict::same ? "same" : "different";
}

Verdict verdict_for(double similarity) {
  if (similarity > 0.90) return Verdict::same;
  return similarity < 0.80 ? Verdict::different : Verdict::inconclusive;
}

double mean_similarity(std::span<const Drape> first, std::span<const Drape> second) {
  return mean(first, [&](const Drape& a) {
    return mean(second, [&](const Drape& b) { return similarity(a, b); });
  });
}

SetComparison compare_sets(std::span<const Drape> first, std::span<const Drape> second,
                           std::uint64_t seed) {
  if (first.size() > second.size()) std::swap(first, second);
  std::vector<Drape> pooled(first.begin(), first.end());
  pooled.insert(pooled.end(), second.begin(), second.end());
  const PooledDistances distances(pooled);
  std::vector<int> order(pooled.size());
  std::iota(order.begin(), order.end(), 0);
  constexpr double rounding = 1e-12;
  const double observed = distances.between(std::span(order).first(first.size())) - rounding;

  std::vector<int> as_extreme(permutations);
  parallel_for(permutations, 100, [&](int permutation) {
    Random random(seed, permutation);
    std::vector<int> shuffled = order;
    for (int i = 0; i < count(first); ++i) {
      std::swap(shuffled[i], shuffled[i + random.below(count(order) - i)]);
    }
    as_extreme[permutation] =
        distances.between(std::span(shuffled).first(first.size())) >= observed ? 1 : 0;
  });

  SetComparison result{
      .p_value = std::accumulate(as_extreme.begin(), as_extreme.end(), 1.0) / (permutations + 1),
      .enough_photos = smallest_p_value(count(first), count(second)) <= different_below};
  if (result.p_value <= different_below) result.verdict = Verdict::different;
  if (result.p_value > same_above && result.enough_photos) result.verdict = Verdict::same;
  return result;
}

}  // namespace muslin
