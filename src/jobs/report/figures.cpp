#include "jobs/report/figures.hpp"

#include <fmt/core.h>

#include "base/statistics.hpp"
#include "formats/picture/picture_file.hpp"
#include "jobs/report/chart.hpp"
#include "jobs/report/html.hpp"
#include "lab/drape/drape.hpp"
#include "lab/drape/rig.hpp"

namespace muslin {
namespace {

/// A view from above is drawn in millimetres, with Y down and the centroid at the origin.
Vec2 in_view(Vec2 offset) { return {1000 * offset.x, -1000 * offset.y}; }

std::string view_from_above(const Rig& rig, std::string_view label, std::string_view content) {
  const double half = 1000 * picture_reach(rig);
  return fmt::format(
      R"(<svg class="view" role="img" aria-label="{3}" viewBox="{0:.1f} {0:.1f} {1:.1f} {1:.1f}">{4})"
      R"(<circle class="disc" r="{2:.1f}"/></svg>)",
      -half, 2 * half, 500 * rig.disc, label, content);
}

double turned_radius(const Drape& drape, int turn, int sample) {
  return drape.radius[(sample - turn + radius_samples) % radius_samples];
}

std::string spectrum_bars(const Chart& chart, std::span<const Drape> drapes, std::string_view kind,
                          double from, double to) {
  std::string bars;
  for (int k = 1; k < spectrum_terms; ++k) {
    const auto term = [&](const Drape& drape) { return drape.spectrum[k]; };
    const double height = mean(drapes, term);
    const double spread = deviation(drapes, term);
    const Vec2 top = chart.place({k + from, height});
    const Vec2 foot = chart.place({k + to, 0});
    bars += fmt::format(
        R"(<path class="{}" fill="currentColor" d="M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z">)"
        R"(<title>Term {}: {:.3f}</title></path><path stroke="#1f2430" d="M{:.1f} {:.1f}V{:.1f}"/>)",
        kind, top.x, top.y, foot.x, foot.y, top.x, k, height, (top.x + foot.x) / 2,
        chart.place({0, std::max(height - spread, 0.0)}).y, chart.place({0, height + spread}).y);
  }
  return bars;
}

}  // namespace

std::string photo_figure(const MeasuredPhoto& photo, const Rig& rig) {
  const double half = 1000 * picture_reach(rig);
  std::vector<Vec2> outline;
  const std::size_t stride = 1 + photo.outline.size() / 800;
  for (std::size_t i = 0; i < photo.outline.size(); i += stride) {
    outline.push_back(in_view(photo.outline[i] - photo.drape.centroid));
  }
  return view_from_above(
      rig, "The outline on its photo",
      fmt::format(R"(<image x="{0:.2f}" y="{0:.2f}" width="{1:.2f}" height="{1:.2f}" )"
                  R"(href="data:image/png;base64,{2}"/><polygon class="real curve" {3}/>)",
                  -half, 2 * half, base64(encode_png(photo.picture)), points_attribute(outline)));
}

std::string drop_figure(const Drape& drop, int turn, const Rig& rig) {
  std::vector<Vec2> outline(radius_samples);
  for (int i = 0; i < radius_samples; ++i) {
    outline[i] = in_view(turned_radius(drop, turn, i) * direction_at(2 * pi * i / radius_samples));
  }
  return view_from_above(rig, "A simulated drape",
                         fmt::format(R"(<polygon class="simulated curve" style="fill:#000" {}/>)",
                                     points_attribute(outline)));
}

std::string unrolled_figure(std::span<const Curve> curves, const Rig& rig, int width, int height) {
  Box2 range{.low = {0, 475 * rig.disc}, .high = {360, 1025 * farthest_reach(rig)}};
  for (const Curve& curve : curves) {
    range.low.y = std::min(range.low.y, 1000 * std::ranges::min(curve.drape.radius));
    range.high.y = std::max(range.high.y, 1000 * std::ranges::max(curve.drape.radius));
  }
  const Chart chart(range, width, height);
  std::string lines;
  for (const Curve& curve : curves) {
    std::vector<Vec2> points;
    for (int i = 0; i <= radius_samples; ++i) {
      points.push_back(chart.place(
          {360.0 * i / radius_samples, 1000 * turned_radius(curve.drape, curve.turn, i)}));
    }
    lines +=
        fmt::format(R"(<polyline class="{} curve" {}/>)", curve.kind, points_attribute(points));
  }
  return chart.svg("Radius by angle, mm", 90, "°", lines);
}

std::string spectrum_figure(std::span<const Drape> real, std::span<const Drape> simulated) {
  double highest = 0.01;
  for (const std::span<const Drape> set : {real, simulated}) {
    for (int k = 1; k < spectrum_terms && !set.empty(); ++k) {
      const auto term = [&](const Drape& drape) { return drape.spectrum[k]; };
      highest = std::max(highest, mean(set, term) + deviation(set, term));
    }
  }
  const Chart chart({.low = {0.4, 0}, .high = {spectrum_terms - 0.4, 1.1 * highest}}, 1000, 280);
  std::string bars = spectrum_bars(chart, real, "real", -0.4, simulated.empty() ? 0.4 : 0);
  if (!simulated.empty()) bars += spectrum_bars(chart, simulated, "simulated", 0, 0.4);
  return chart.svg("Share of the spectrum, by waves around the outline", 2, "", bars);
}

}  // namespace muslin
