#include "geometry/bvh.hpp"

#include <numeric>

namespace muslin {

Bvh::Bvh(std::span<const Box3> boxes) {
  std::vector<int> items(boxes.size());
  std::iota(items.begin(), items.end(), 0);
  if (!items.empty()) build(boxes, items);
  fit(boxes);
}

void Bvh::build(std::span<const Box3> boxes, std::span<int> items) {
  const int index = count(nodes_);
  nodes_.push_back({.last_item = std::ranges::max(items), .end = index + 2 * count(items) - 1});
  if (items.size() == 1) {
    nodes_[index].item = items[0];
    return;
  }
  Box3 centres;
  for (const int item : items) centres = merged(centres, box_around(centre(boxes[item])));
  const int axis = longest_axis(centres);
  const int half = count(items) / 2;
  std::ranges::nth_element(items, items.begin() + half, {},
                           [&](int item) { return component(centre(boxes[item]), axis); });
  build(boxes, items.first(half));
  build(boxes, items.subspan(half));
}

void Bvh::fit(std::span<const Box3> boxes) {
  for (int index = count(nodes_) - 1; index >= 0; --index) {
    Node& node = nodes_[index];
    node.box = node.item >= 0 ? boxes[node.item]
                              : merged(nodes_[index + 1].box, nodes_[nodes_[index + 1].end].box);
  }
}

int Bvh::item_near(Vec3 point) const {
  int index = 0;
  while (nodes_[index].item < 0) {
    index = std::ranges::min(std::array{index + 1, nodes_[index + 1].end}, {},
                             [&](int child) { return distance(nodes_[child].box, point); });
  }
  return nodes_[index].item;
}

}  // namespace muslin
