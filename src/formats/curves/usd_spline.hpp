#pragma once

#include <span>
#include <vector>

namespace muslin {

/// How a curve of USD follows its control points.
struct UsdSpline {
  enum class Basis { linear, bezier, bspline, catmull_rom, nurbs };
  enum class Wrap { nonperiodic, periodic, pinned };

  /// A point of a polyline that follows the curve.
  struct Sample {
    std::vector<std::pair<int, double>> weights;  ///< Of control points.
    double progress = 0;                          ///< Along its segments, from 0 to 1.
  };

  /// How many values of varying interpolation a curve of that many control points has.
  [[nodiscard]] int varying_size(int points) const;

  /// Empty if there are too few points for one segment.
  [[nodiscard]] std::vector<Sample> samples(int points) const;

  Basis basis = Basis::linear;
  Wrap wrap = Wrap::nonperiodic;
  int order = 4;  ///< Of NURBS, which have `points + order` knots.
  std::span<const float> knots;
};

}  // namespace muslin
