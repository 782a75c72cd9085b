#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/hierarchy/level.hpp"

namespace muslin {

/// With stiffness-proportional damping of that many steps, a stiffness counts this many times
/// toward the stability limit of an explicit step.
constexpr double gain_of_damping(double steps) { return 1 + 2 * steps; }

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

  /// The particles may use that share of the stability limit, (angular frequency x step)^2 = 4.
  Capacity(const Level& level, int directions, double share, double step);

  /// Allows for stiffness that finer levels have taken on, with its gain.
  void reserve(std::span<const Load> loads, std::span<const double> stiffness);

  /// Gives each constraint what it wants, or as much as fits in that share of the room left.
  std::vector<double> grant(std::span<const Load> loads, std::span<const double> wanted,
                            double gain, double share = 1);

 private:
  std::vector<double> room_;  // N/m; infinite at a pin.
  std::vector<double> filtering_;
};

}  // namespace muslin
