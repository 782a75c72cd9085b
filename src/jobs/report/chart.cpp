#include "jobs/report/chart.hpp"

#include <fmt/core.h>

namespace muslin {
namespace {

constexpr double left = 46;

}  // namespace

std::string points_attribute(std::span<const Vec2> points) {
  std::string text = "points=\"";
  for (const Vec2 point : points) text += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  return text + '"';
}

double tick_spacing(double range, double ticks) {
  const double power = std::pow(10, std::floor(std::log10(range / ticks)));
  for (const double step : {1, 2, 5}) {
    if (step * power >= range / ticks) return step * power;
  }
  return 10 * power;
}

Vec2 Chart::place(Vec2 value) const {
  const Vec2 offset = value - range_.low;
  const Vec2 size = range_.high - range_.low;
  return {std::lerp(left, width_ - 16.0, offset.x / size.x),
          std::lerp(height_ - 22.0, 24.0, offset.y / size.y)};
}

std::string Chart::svg(std::string_view title, double x_spacing, std::string_view x_unit,
                       std::string_view content) const {
  const auto first_tick = [](double low, double spacing) {
    return static_cast<int>(std::ceil(low / spacing));
  };
  std::string axes = fmt::format(R"(<text x="0" y="13">{}</text>)", title);
  const double y_spacing = tick_spacing(range_.high.y - range_.low.y, height_ / 35.0);
  for (int i = first_tick(range_.low.y, y_spacing); i * y_spacing <= range_.high.y; ++i) {
    const Vec2 end = place({range_.high.x, i * y_spacing});
    axes += fmt::format(R"(<path class="rule" d="M{} {:.1f}H{:.1f}"/>)", left, end.y, end.x);
    axes += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{:g}</text>)", left - 5,
                        end.y + 4, i * y_spacing);
  }
  for (int i = first_tick(range_.low.x, x_spacing); i * x_spacing <= range_.high.x; ++i) {
    axes += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}{}</text>)",
                        place({i * x_spacing, 0}).x, height_ - 6, i * x_spacing, x_unit);
  }
  return fmt::format(R"(<svg role="img" aria-label="{}" viewBox="0 0 {} {}">{}{}</svg>)", title,
                     width_, height_, axes, content);
}

}  // namespace muslin
