#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace muslin {

/// Union-find. A set is known by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(int size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int find(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(int a, int b) {
    const auto [low, high] = std::minmax({find(a), find(b)});
    parents_[high] = low;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace muslin
