#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "core/math.hpp"

namespace muslin {

struct Box2 {
  Vec2 low{std::numeric_limits<double>::max(), std::numeric_limits<double>::max()};
  Vec2 high = -1 * low;
};

inline Box2 bounds(std::span<const Vec2> points) {
  Box2 box;
  for (const Vec2 point : points) {
    box.low = {std::min(box.low.x, point.x), std::min(box.low.y, point.y)};
    box.high = {std::max(box.high.x, point.x), std::max(box.high.y, point.y)};
  }
  return box;
}

}  // namespace muslin
