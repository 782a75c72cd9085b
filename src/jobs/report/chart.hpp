#pragma once

#include <span>
#include <string>
#include <string_view>

#include "geometry/box.hpp"

namespace muslin {

/// For an SVG polygon or polyline.
std::string points_attribute(std::span<const Vec2> points);

/// 1, 2 or 5 times a power of ten, for about that many ticks.
double tick_spacing(double range, double ticks);

/// Axes for a range of values, in SVG. Its rules have the class "rule".
class Chart {
 public:
  Chart(Box2 range, int width, int height) : range_(range), width_(width), height_(height) {}

  [[nodiscard]] Vec2 place(Vec2 value) const;

  /// The title and the unit are markup.
  [[nodiscard]] std::string svg(std::string_view title, double x_spacing, std::string_view x_unit,
                                std::string_view content) const;

 private:
  Box2 range_;
  int width_;
  int height_;
};

}  // namespace muslin
