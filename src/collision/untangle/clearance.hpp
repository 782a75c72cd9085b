#pragma once

#include <vector>

#include "collision/contact.hpp"
#include "collision/pair_search.hpp"
#include "collision/untangle/separation.hpp"

namespace muslin {

/// Finds where the surfaces cross, and where they are too close.
class Clearance {
 public:
  struct Survey {
    std::vector<Meeting> crossings;
    std::vector<Meeting> touches;   ///< With no distance, and so with no side.
    std::vector<Separation> tight;  ///< Each lacks over a quarter of its gap.
    double least = 1;               ///< The least distance of a pair, over its range.
  };

  /// Keeps a reference to the surfaces.
  explicit Clearance(const Surfaces& surfaces);

  /// One spot of each is on an edge.
  std::vector<Meeting> crossings(const std::vector<Vec3>& points);

  /// Pairs are to keep that share of their range.
  Survey survey(const std::vector<Vec3>& points, double share);

  /// What keeps pairs on their sides, and apart, as the points move along straight paths.
  std::vector<Separation> guards(const std::vector<Vec3>& from, const std::vector<Vec3>& to,
                                 double share, const Remedies& remedies);

  /// The distance that two features of the surfaces should keep, m.
  [[nodiscard]] double range(const Spot& a, const Spot& b) const;

 private:
  template <typename Result>
  std::vector<Result> for_each_pair(const auto& examine) const;

  const Surfaces& surfaces_;
  PairSearch pairs_;
  std::vector<double> own_ranges_;  // By point of cloth: its range from its own cloth, m.
};

}  // namespace muslin
