#pragma once

#include <span>
#include <vector>

#include "realtime/level.hpp"

namespace muslin {

/// Forces are taken this share of a step ahead, which damps what is too fast for the step.
inline constexpr double lead = 0.5;

/// The step is then stable up to this (angular frequency x step)^2.
inline constexpr double stability_limit = 4 / (1 + 2 * lead);

/// How much more stiffness a level's particles can bear in a step, by Gershgorin's bound on their
/// frequencies. Each particle has a slot for each direction in which constraints act on it.
class Capacity {
 public:
  /// The load on a slot, for each unit of a constraint's stiffness.
  struct Load {
    int constraint = 0;
    int slot = 0;
    double amount = 0;
  };

  /// The particles may use that share of the stability limit.
  Capacity(const Level& level, int directions, double share, double step);

  /// Allows for stiffness that finer levels have taken on.
  void reserve(std::span<const Load> loads, std::span<const double> stiffness);

  /// Gives each constraint what it wants, or as much as fits in that share of the room left.
  std::vector<double> grant(std::span<const Load> loads, std::span<const double> wanted,
                            double share = 1);

 private:
  std::vector<double> room_;  // N/m; infinite at a pin.
  std::vector<double> filtering_;
};

}  // namespace muslin
