#include "solvers/realtime/scatter.hpp"

#include "base/math.hpp"

namespace muslin {

Scatter::Scatter(std::span<int> entries, int block_length, int targets)
    : first_slots_(targets, -1), further_slots_(runs_for(targets)) {
  std::vector<int> latest(targets, -1);
  for (int first = 0; first < count(entries); first += block_length) {
    const int blocks_first_slot = slots_;
    for (int& entry : entries.subspan(first, std::min(block_length, count(entries) - first))) {
      if (latest[entry] < 0) {
        first_slots_[entry] = latest[entry] = slots_++;
      } else if (latest[entry] < blocks_first_slot) {
        further_slots_[entry / run_length].push_back({entry, latest[entry] = slots_++});
      }
      entry = latest[entry];
    }
  }
  for (int& slot : first_slots_) slot = slot < 0 ? slots_++ : slot;
}

}  // namespace muslin
