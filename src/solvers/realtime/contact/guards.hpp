#pragma once

#include <span>
#include <vector>

#include "collision/proximity.hpp"
#include "solvers/realtime/contact/pair_list.hpp"

namespace muslin {

/// A round takes gaps as linear, which they are not in a tight crease. So its straight paths are
/// tested exactly afterwards, and their ends are moved where two sides would have met.
class Guards {
 public:
  /// It moves no point farther than `longest_shift` in a round.
  Guards(int cloth_points, int shares, float longest_shift);

  /// Notes the points at a round's start.
  void begin(const Particles& particles);

  /// At its end, guards one share's touches within cloth that began on their right side.
  void post(int index, PairList::Share& share);

  /// Then moves the points. Marks the shares in which it had to as suspects.
  void keep_sides(std::span<const int> busy, Particles& particles, std::span<char> suspects);

 private:
  struct Guard {
    Quartet points{};
    Float3 normal;
    int first_side = 1;
    float clearance = 0;  // That it must keep, m.
  };

  struct Part {
    std::vector<Guard> guards;
    std::vector<int> breached;  // Of those.
  };

  struct Approach {
    PairPoints from;
    PairPoints to;
    double safe_share = 1;
  };

  void find_breaches(int pass, const Particles& particles, Part& part) const;
  [[nodiscard]] bool is_breached(const Guard& guard, const Particles& particles) const;
  [[nodiscard]] Approach approach_of(const Guard& guard, const Particles& particles) const;
  void push(const Guard& guard, int pass, Particles& particles);

  float longest_shift_;
  std::vector<Part> parts_;  // By share.

  // By particle.
  std::vector<Float3> starts_;
  std::vector<float> leeways_;  // What is left of that shift.
  std::vector<signed char> last_passes_;
};

}  // namespace muslin
