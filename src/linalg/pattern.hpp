#pragma once

#include <span>
#include <vector>

#include "base/math.hpp"

namespace muslin {

/// Marks a row of an element that belongs to no unknown, such as a pinned vertex's.
inline constexpr int no_unknown = -1;

/// The shape of a symmetric matrix that is a sum of small dense elements. Its values are kept
/// apart, element after element, each as its lower triangle, row after row.
class Pattern {
 public:
  explicit Pattern(int size) : size_(size) {}

  /// `place` is where the element lies in space, which guides the order of elimination.
  void add_element(std::span<const int> unknowns, Vec3 place) {
    unknowns_.insert(unknowns_.end(), unknowns.begin(), unknowns.end());
    first_unknown_.push_back(unknowns_.size());
    first_value_.push_back(first_value_.back() + unknowns.size() * (unknowns.size() + 1) / 2);
    places_.push_back(place);
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int element_count() const { return count(places_); }
  [[nodiscard]] Vec3 place(int element) const { return places_[element]; }
  [[nodiscard]] std::size_t first_value(int element) const { return first_value_[element]; }
  [[nodiscard]] std::span<const int> unknowns(int element) const {
    return {unknowns_.data() + first_unknown_[element],
            unknowns_.data() + first_unknown_[element + 1]};
  }

 private:
  int size_;
  std::vector<int> unknowns_;
  std::vector<std::size_t> first_unknown_{0};
  std::vector<std::size_t> first_value_{0};
  std::vector<Vec3> places_;
};

}  // namespace muslin
