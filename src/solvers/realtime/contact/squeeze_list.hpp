#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/contact/delivery.hpp"
#include "solvers/realtime/contact/pair_list.hpp"

namespace muslin {

/// Gathers the squeezes at the end of a round.
class SqueezeList {
 public:
  /// With room for so many touches in each share.
  SqueezeList(int cloth_points, int shares, int room);

  /// Finds those of one share, on any thread. Returns whether a gap in it has closed.
  bool collect(int index, PairList::Share& share);

  /// Joins those of the `busy` shares. Returns whether one is overloaded.
  bool join(std::span<const int> busy);

  /// What presses on an overloaded squeeze may be so stiff that it has lost little of its own
  /// range. So this takes the touches of its points too, and theirs in turn through a few layers.
  void widen(std::span<const int> busy, std::span<PairList::Share> shares,
             std::span<const Delivery> deliveries);

  [[nodiscard]] std::span<Squeeze> all() { return all_; }

 private:
  struct Part {
    std::vector<Squeeze> squeezes;
    std::vector<char> is_taken;  // By touch.
  };

  void take_pressed(PairList::Share& share, const Delivery& delivery, Part& part);

  std::vector<Part> parts_;  // By share.
  std::vector<Squeeze> all_;
  std::vector<char> is_pressed_;   // By particle.
  std::vector<char> has_pressed_;  // By run.
};

}  // namespace muslin
