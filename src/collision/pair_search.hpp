#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "collision/broad_phase.hpp"
#include "collision/glances.hpp"

namespace muslin {

/// The broad phase for points in double precision. It misses no pair, so exact tests can follow.
class PairSearch {
 public:
  /// Keeps a reference to the surfaces.
  explicit PairSearch(const Surfaces& surfaces);

  /// For points on straight paths, and pairs that come within `reach`.
  void fit(std::span<const Vec3> from, std::span<const Vec3> to, double reach);

  /// After fit(), gives some points other ends.
  void redirect(std::span<const int> points, std::span<const Vec3> to);

  /// Calls examine(overlaps, result) with the pairs that may meet or end within reach, a few at a
  /// time and on all threads. After redirect(), it leaves out most that have none of those points.
  template <typename Result>
  [[nodiscard]] std::vector<Result> for_each_overlap(const auto& examine) const {
    constexpr int run = 16;
    const int clusters = searched_clusters();
    std::vector<Result> results((clusters + run - 1) / run);
    parallel_for(count(results), 1, [&](int index) {
      examine(overlaps_at(run * index, std::min(run * (index + 1), clusters)), results[index]);
    });
    return results;
  }

  /// Calls examine(trees, cluster, result) for each cluster of cloth, on all threads. Returns the
  /// results of runs of clusters, in their order.
  template <typename Result>
  [[nodiscard]] std::vector<Result> for_each_cluster(const auto& examine) const {
    constexpr int run = 16;
    const int clusters = count(trees_.cloth.clusters);
    std::vector<Result> results((clusters + run - 1) / run);
    parallel_for(count(results), 1, [&](int index) {
      for (int cluster = run * index; cluster < std::min(run * (index + 1), clusters); ++cluster) {
        examine(trees_, cluster, results[index]);
      }
    });
    return results;
  }

  /// Visits each triangle of a collider that may lie within `radius` of a point at the paths' end,
  /// the likely nearest first. The visitor may shrink the radius.
  void colliders_near(Vec3 point, const double& radius,
                      const std::function<void(int triangle)>& visit) const;

  /// Visits each triangle of a collider that a short segment may pass through at the paths' end.
  void colliders_along(Vec3 from, Vec3 to, const std::function<void(int triangle)>& visit) const;

  /// The paths' ends, in the frame of the trees.
  [[nodiscard]] std::span<const Float3> ends() const { return paths_[1]; }

  /// The first triangle that has all those points, of which there must be one.
  [[nodiscard]] int triangle_with(std::span<const int> points) const;

  [[nodiscard]] const Glances& glances() const { return glances_; }

 private:
  [[nodiscard]] int searched_clusters() const;
  [[nodiscard]] const Overlaps& overlaps_at(int first, int end) const;
  void note_changes(std::span<const int> points);
  void refit_changes();
  void forget_changes();

  const Surfaces& surfaces_;
  Trees trees_;
  Glances glances_;
  std::vector<std::vector<int>> triangles_at_;  // By point.
  Vec3 origin_;                                 // Near the cloth, so that floats keep their digits.
  std::array<std::vector<Float3>, 2> paths_;
  std::vector<int> clusters_;  // By triangle.
  float cloth_margin_ = 0;
  float collider_margin_ = -1;
  bool is_redirected_ = false;
  std::array<std::vector<int>, 2> changed_;  // The clusters of cloth, and of colliders.
};

/// Near those points, and the same while they move a little.
Vec3 origin_near(std::span<const Vec3> points);

}  // namespace muslin
