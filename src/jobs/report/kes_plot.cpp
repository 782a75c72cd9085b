#include "jobs/report/kes_plot.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/report/chart.hpp"
#include "jobs/report/html.hpp"

namespace muslin {
namespace {

constexpr std::string_view plot_style = R"(
text { font: 12px system-ui, sans-serif; fill: #5b6372 }
.title { font-size: 16px; font-weight: 600; fill: #1f2430 }
.rule { stroke: #e1e4ea }
.input, .simulated { fill: none; stroke-linejoin: round; stroke-linecap: round }
.input { stroke: #9ccaf2; stroke-width: 6 }
.simulated { stroke: #d9600a; stroke-width: 1.8 }
)";

}  // namespace

std::string kes_plot(std::string_view title, const CurveKind& kind, std::span<const Vec2> simulated,
                     const InputCurve& input) {
  const auto in_units = [&](Vec2 point) {
    return Vec2{point.x / unit_size(usual_unit(kind.strain)),
                point.y / unit_size(usual_unit(kind.force))};
  };
  std::vector<Vec2> extremes{{}};
  for (const std::span<const Vec2> curve : {simulated, std::span(input.points)}) {
    for (const Vec2 point : curve) extremes.push_back(1.04 * in_units(point));
  }
  const Box2 range = bounds(extremes);
  const Chart chart(range, 640, 400);
  const auto line = [&](std::string_view name, std::span<const Vec2> curve) {
    std::vector<Vec2> places;
    for (const Vec2 point : curve) places.push_back(chart.place(in_units(point)));
    return fmt::format(R"(<polyline class="{}" {}/>)", name, points_attribute(places));
  };
  const auto label = [](std::string_view name, const Quantity& quantity) {
    return fmt::format("{}, {}", name, replace_all(usual_unit(quantity), "*", "·"));
  };
  const auto key = [](std::string_view name, int y, std::string_view words) {
    return fmt::format(R"(<path class="{}" d="M64 {}h28"/><text x="100" y="{}">{}</text>)", name, y,
                       y + 4, words);
  };
  std::string content = line("input", input.points) + line("simulated", simulated) +
                        key("simulated", 42, "simulated specimen");
  if (!input.points.empty()) {
    content += key("input", 62, input.measured ? "measured curve" : "the fabric's values");
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="672" height="476" viewBox="0 0 672 476">)"
      R"(<style>{}</style><rect width="672" height="476" fill="#fff"/>)"
      R"(<text class="title" x="16" y="28">{}</text>)"
      R"(<svg x="16" y="42" width="640" height="400">{}</svg>)"
      R"(<text x="350" y="460" text-anchor="middle">{}</text></svg>)"
      "\n",
      plot_style, escaped(title),
      chart.svg(label(kind.force_name, kind.force), tick_spacing(range.high.x - range.low.x, 10),
                "", content),
      label(kind.strain_name, kind.strain));
}

std::string curve_csv(const CurveKind& kind, std::string_view direction,
                      std::span<const Vec2> curve) {
  std::string text = fmt::format("{} ({}),{} {} ({})\n", kind.strain_name,
                                 kind.strain.si_unit.empty() ? "m/m" : kind.strain.si_unit,
                                 direction, kind.force_name, kind.force.si_unit);
  for (const Vec2 point : curve) text += fmt::format("{:.6g},{:.6g}\n", point.x, point.y);
  return text;
}

}  // namespace muslin
