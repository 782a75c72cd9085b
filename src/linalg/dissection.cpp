#include "linalg/dissection.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "base/lanes.hpp"

namespace muslin {
namespace {

constexpr int leaf_elements = 24;
constexpr int directions_tried = 6;
constexpr double smallest_share = 0.38;  // Of the elements, on either side of a cut.

/// Two perpendicular axes along which the elements spread most, found from far points.
std::array<Vec3, 2> spreading_axes(const Pattern& pattern, std::span<const int> elements) {
  Vec3 centre;
  for (const int element : elements) centre += pattern.place(element) / count(elements);
  std::array<Vec3, 2> axes;
  for (Vec3& axis : axes) {
    Vec3 farthest;
    for (const int element : elements) {
      const Vec3 offset = reject(pattern.place(element) - centre, axes[0]);
      if (dot(offset, offset) > dot(farthest, farthest)) farthest = offset;
    }
    if (norm(farthest) > 0) axis = normalized(farthest);
  }
  return axes;
}

/// `rows` has the front's row for each of the element's own, or no_unknown.
Front::Element placed(std::size_t first_value, const std::vector<int>& rows) {
  std::vector<int> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int own) { return rows[own] == no_unknown; });
  std::ranges::sort(order, {}, [&](int own) { return rows[own]; });
  Front::Element element{.first_value = first_value};
  element.sources.reserve(order.size() * (order.size() + 1) / 2);
  for (int i = 0; i < count(order); ++i) {
    element.rows.push_back(rows[order[i]]);
    for (int j = 0; j <= i; ++j) {
      const auto [column, row] = std::minmax(order[i], order[j]);
      element.sources.push_back(row * (row + 1) / 2 + column);
    }
  }
  return element;
}

class Dissector {
 public:
  explicit Dissector(const Pattern& pattern)
      : pattern_(pattern), first_use_(pattern.size(), -1), last_use_(pattern.size(), -1) {}

  EliminationTree run() {
    std::vector<int> elements;
    for (int element = 0; element < pattern_.element_count(); ++element) {
      const auto is_unknown = [](int unknown) { return unknown != no_unknown; };
      if (std::ranges::any_of(pattern_.unknowns(element), is_unknown)) elements.push_back(element);
    }
    order_ = elements;
    split(0, count(order_));
    find_uses(order_);
    for (int front = 0; front < count(fronts_); ++front) sort_unknowns(front);
    number_rows();
    return {.size = pattern_.size(), .fronts = std::move(fronts_)};
  }

 private:
  struct Cut {
    int position = 0;
    int unknowns = std::numeric_limits<int>::max();
  };

  /// Notes where in the list each of its unknowns is first and last used, and returns them.
  std::vector<int> find_uses(std::span<const int> elements) {
    for (const int unknown : used_) first_use_[unknown] = -1;
    used_.clear();
    for (int position = 0; position < count(elements); ++position) {
      for (const int unknown : pattern_.unknowns(elements[position])) {
        if (unknown == no_unknown) continue;
        if (first_use_[unknown] < 0) {
          first_use_[unknown] = position;
          used_.push_back(unknown);
        }
        last_use_[unknown] = position;
      }
    }
    return used_;
  }

  /// The place near the middle of the list where the fewest unknowns are used on both sides.
  Cut narrowest_cut(std::span<const int> elements) {
    std::vector<int> shared(elements.size() + 1);
    for (const int unknown : find_uses(elements)) {
      ++shared[first_use_[unknown] + 1];
      --shared[last_use_[unknown] + 1];
    }
    std::partial_sum(shared.begin(), shared.end(), shared.begin());
    const int margin = static_cast<int>(smallest_share * count(elements));
    const auto off_centre = [&](int position) { return std::abs(2 * position - count(elements)); };
    Cut best;
    for (int position = margin; position <= count(elements) - margin; ++position) {
      if (std::pair(shared[position], off_centre(position)) <
          std::pair(best.unknowns, off_centre(best.position))) {
        best = {.position = position, .unknowns = shared[position]};
      }
    }
    return best;
  }

  /// Reorders the elements so that they part well at the returned position.
  int bisect(std::span<int> elements) {
    const auto [first_axis, second_axis] = spreading_axes(pattern_, elements);
    std::vector<std::pair<double, int>> keyed;
    for (const int element : elements) keyed.emplace_back(0, element);
    std::vector<int> sorted(elements.size());
    Cut best;
    for (int attempt = 0; attempt < directions_tried; ++attempt) {
      const Vec2 mix = direction_at(pi * attempt / directions_tried);
      const Vec3 direction = mix.x * first_axis + mix.y * second_axis;
      for (auto& [key, element] : keyed) key = dot(direction, pattern_.place(element));
      std::ranges::sort(keyed);
      std::ranges::transform(keyed, sorted.begin(), &std::pair<double, int>::second);
      if (const Cut cut = narrowest_cut(sorted); cut.unknowns < best.unknowns) {
        best = cut;
        std::ranges::copy(sorted, elements.begin());
      }
    }
    return best.position;
  }

  int split(int begin, int end) {
    Front front{.subtree_elements = end - begin};
    if (end - begin > leaf_elements) {
      const int middle = begin + bisect(std::span(order_).subspan(begin, end - begin));
      front.children = {split(begin, middle), split(middle, end)};
    }
    fronts_.push_back(std::move(front));
    first_element_.push_back(begin);
    return count(fronts_) - 1;
  }

  [[nodiscard]] std::span<const int> own_elements(int front) const {
    const Front& own = fronts_[front];
    return std::span(order_).subspan(first_element_[front],
                                     own.children.empty() ? own.subtree_elements : 0);
  }

  /// Parts the unknowns that reach a front into its pivots and its border.
  void sort_unknowns(int index) {
    Front& front = fronts_[index];
    std::vector<int> unknowns;
    const auto append = [&](std::span<const int> more) {
      unknowns.insert(unknowns.end(), more.begin(), more.end());
    };
    for (const int element : own_elements(index)) append(pattern_.unknowns(element));
    for (const int child : front.children) append(fronts_[child].border);
    std::erase(unknowns, no_unknown);
    std::ranges::sort(unknowns);
    unknowns.erase(std::unique(unknowns.begin(), unknowns.end()), unknowns.end());

    const int begin = first_element_[index];
    for (const int unknown : unknowns) {
      const bool complete =
          first_use_[unknown] >= begin && last_use_[unknown] < begin + front.subtree_elements;
      (complete ? front.pivots : front.border).push_back(unknown);
    }
  }

  void number_rows() {
    std::vector<int> turn(pattern_.size());
    int next_turn = 0;
    for (const Front& front : fronts_) {
      for (const int unknown : front.pivots) turn[unknown] = next_turn++;
    }
    std::vector<int> row_of(pattern_.size());
    const auto rows_of = [&](std::span<const int> unknowns) {
      std::vector<int> rows(unknowns.begin(), unknowns.end());
      for (int& row : rows) row = row == no_unknown ? no_unknown : row_of[row];
      return rows;
    };
    for (int index = 0; index < count(fronts_); ++index) {
      Front& front = fronts_[index];
      std::ranges::sort(front.border, {}, [&](int unknown) { return turn[unknown]; });
      int row = 0;
      for (const int unknown : front.pivots) row_of[unknown] = row++;
      row = lanes_for(row) * lane_count;
      for (const int unknown : front.border) row_of[unknown] = row++;
      for (const int child : front.children) {
        fronts_[child].rows_in_parent = rows_of(fronts_[child].border);
      }
      for (const int element : own_elements(index)) {
        front.elements.push_back(
            placed(pattern_.first_value(element), rows_of(pattern_.unknowns(element))));
      }
    }
  }

  const Pattern& pattern_;
  std::vector<int> order_;  // The elements; each front's subtree is one stretch of them.
  std::vector<Front> fronts_;
  std::vector<int> first_element_;  // By front.
  std::vector<int> first_use_;      // By unknown.
  std::vector<int> last_use_;
  std::vector<int> used_;
};

}  // namespace

EliminationTree dissect(const Pattern& pattern) { return Dissector(pattern).run(); }

}  // namespace muslin
