#pragma once

#include <functional>
#include <optional>
#include <span>
#include "yarn/look.hpp"

namespace muslin {

/// A point of a ply or a fibre.
struct SpunPoint {
  Vec3 position;
  int control = 0;   ///< Of the thread, before it.
  double share = 0;  ///< Of the way to the next.
};

/// The thread that they wind about.
struct Core {
  std::vector<Vec3> controls;
  std::vector<double> radii;
  double start = 0;  ///< Where it begins on the whole thread, which sets the phase of the twist, m.
  double radius = 0;         ///< Without slubs.
  std::optional<Vec3> side;  ///< If the thread lies in a plane: its normal.
  std::optional<Vec3> axis;  ///< Along which the phase advances; otherwise along the curve.
  std::uint64_t key = 0;
};

/// How many points a strand has for each control of a thread of that radius and spacing.
int spun_points(const Spin& spin, double radius, double spacing);

/// The radius of a strand, as a share of the thread's.
double strand_radius(const Spin& spin);

/// Visits each strand with its number. `steps` is from spun_points().
void spin_strands(const Spin& spin, const Core& core, int steps,
                  const std::function<void(int, std::span<const SpunPoint>)>& visit);

}  // namespace muslin
