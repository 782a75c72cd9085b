#pragma once

#include <algorithm>
#include <span>
#include <vector>
#include "base/math.hpp"

namespace muslin {

/// Between the pixels' centres, and level beyond the frame.
double bilinear(int width, int height, Vec2 point, const auto& value_at) {
  const double x = std::clamp(point.x - 0.5, 0.0, width - 1.0);
  const double y = std::clamp(point.y - 0.5, 0.0, height - 1.0);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const auto along = [&](int row) {
    return std::lerp(value_at(left, row), value_at(std::min(left + 1, width - 1), row), x - left);
  };
  return std::lerp(along(top), along(std::min(top + 1, height - 1)), y - top);
}

/// A number for each pixel.
struct Field {
  Field(int columns, int rows) : width(columns), height(rows), values(1UL * columns * rows) {}

  [[nodiscard]] float& at(int x, int y) { return values[1UL * y * width + x]; }
  /// Level beyond the frame.
  [[nodiscard]] float at(int x, int y) const {
    return values[1UL * std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
  }
  [[nodiscard]] double at(Vec2 point) const {
    return bilinear(width, height, point, [&](int x, int y) -> double { return at(x, y); });
  }

  int width;
  int height;
  std::vector<float> values;
};

/// By a Gaussian of that deviation, in pixels. Above 1, the field must already be as smooth as half
/// of it.
Field blurred(const Field& field, int step);

/// For each pixel, the highest value that must be passed on the lowest way to it from the frame,
/// or from one of the `springs`.
Field barriers(const Field& field, std::span<const Vec2> springs);

/// The highest, and the lowest, within so many pixels along each axis.
Field dilated(const Field& field, int radius);
Field eroded(const Field& field, int radius);

}  // namespace muslin
