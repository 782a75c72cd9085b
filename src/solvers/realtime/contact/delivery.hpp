#pragma once

#include <span>
#include <vector>

#include "collision/surfaces.hpp"
#include "solvers/realtime/contact/ballast.hpp"

namespace muslin {

/// The forces of one share's touches, and how they reach the particles.
class Delivery {
 public:
  struct Entry {
    int particle = 0;
    int touch = 0;
    float weight = 0;
  };

  /// With room for so many touches.
  Delivery(int cloth_points, int room);

  /// Sorts the touches' free points by their runs, and softens the touches that need it. The forces
  /// start as the touches' masses, in x.
  void address(Touches& touches, const Surfaces& surfaces, const Particles& particles,
               const Ballast& ballast);

  [[nodiscard]] std::span<const Entry> entries_in(int run) const {
    return std::span(entries_).subspan(starts_[run], starts_[run + 1] - starts_[run]);
  }

  /// Adds the present forces to the round's sums.
  void sum_up() {
    for (int touch = 0; touch < count(sums); ++touch) sums[touch] = sums[touch] + forces[touch];
  }

  std::vector<Float3> forces;  ///< By touch.
  std::vector<Float3> sums;    ///< Over the steps of a round, if they are measured.

 private:
  std::vector<Entry> entries_;  // In order of their runs.
  std::vector<int> starts_;     // By run, and then their end.
};

}  // namespace muslin
