#pragma once

#include <vector>

#include "collision/proximity.hpp"
#include "solvers/realtime/contact/touches.hpp"

namespace muslin {

/// A touch within cloth that was on its right side when the round began.
struct Guard {
  Quartet points{};
  Float3 normal;
  int first_side = 1;
  float clearance = 0;  ///< That it must keep, m.
};

/// A round takes gaps as linear, which they are not in a tight crease. So its straight paths are
/// tested exactly afterwards, and their ends are moved where two sides would have met.
class Guards {
 public:
  explicit Guards(int cloth_points);

  /// Notes the points at a round's start.
  void begin(const Particles& particles);

  /// Whether the sides may have met on their way to the particles' present points.
  [[nodiscard]] bool is_breached(const Guard& guard, const Particles& particles) const;

  /// Moves them apart, across the plane in which they would have met.
  void push(const Guard& guard, int pass, Particles& particles);

  /// Whether one of its points was pushed in that pass.
  [[nodiscard]] bool was_pushed(const Guard& guard, int pass) const;

 private:
  struct Approach {
    PairPoints from;
    PairPoints to;
    double safe_share = 1;
  };

  [[nodiscard]] Approach approach_of(const Guard& guard, const Particles& particles) const;

  // By particle.
  std::vector<Float3> starts_;
  std::vector<signed char> last_passes_;
};

}  // namespace muslin
