#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/box.hpp"

namespace muslin {

/// A tree of boxes, with one item in each leaf.
class Bvh {
 public:
  Bvh() = default;
  explicit Bvh(std::span<const Box3> boxes);

  /// Visits each item whose box, and every box above it, is wanted.
  void search(const auto& is_wanted, const auto& visit) const {
    for (int index = 0; index < count(nodes_);) {
      const Node& node = nodes_[index];
      if (!is_wanted(node.box)) {
        index = node.end;
        continue;
      }
      if (node.item >= 0) visit(node.item);
      ++index;
    }
  }

  /// Visits each item from `first_item` on whose box overlaps this one.
  void overlapping(const Box3& box, int first_item, const auto& visit) const {
    for (int index = 0; index < count(nodes_);) {
      const Node& node = nodes_[index];
      if (node.last_item < first_item || !overlap(node.box, box)) {
        index = node.end;
        continue;
      }
      if (node.item >= 0) visit(node.item);
      ++index;
    }
  }

  /// An item close to the point, as a first guess for the nearest.
  [[nodiscard]] int item_near(Vec3 point) const;

 private:
  struct Node {
    Box3 box;
    int item = -1;      // Of a leaf.
    int last_item = 0;  // The highest in its subtree.
    int end = 0;        // Nodes are in depth-first order; this one's subtree ends there.
  };

  void build(std::span<const Box3> boxes, std::span<int> items);
  void fit(std::span<const Box3> boxes);

  std::vector<Node> nodes_;
};

}  // namespace muslin
