#pragma once

#include <array>
#include <span>
#include <vector>

#include "solvers/realtime/particles.hpp"

namespace muslin {

/// Lets blocks of work add to common targets on any threads, with the same bits. Each block adds to
/// slots of its own, which are then collected in a fixed order.
class Scatter {
 public:
  Scatter() = default;

  /// A block is so many consecutive entries. Replaces each entry's target by its slot.
  Scatter(std::span<int> entries, int block_length, int targets);

  [[nodiscard]] int slots() const { return slots_; }

  /// Sets the sums of a run of targets, and clears their slots.
  void collect(Run run, std::span<Float3> slots, std::span<Float3> sums) const {
    for (int target = run.first; target < run.end; ++target) {
      sums[target] = slots[first_slots_[target]];
      slots[first_slots_[target]] = {};
    }
    for (const auto [target, slot] : further_slots_[run.index]) {
      sums[target] = sums[target] + slots[slot];
      slots[slot] = {};
    }
  }

 private:
  int slots_ = 0;
  std::vector<int> first_slots_;                                // By target.
  std::vector<std::vector<std::array<int, 2>>> further_slots_;  // By run: a target and a slot.
};

}  // namespace muslin
