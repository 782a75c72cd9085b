#include "image/segment.hpp"

#include <algorithm>

#include "base/statistics.hpp"
#include "image/region.hpp"

namespace muslin {
namespace {

constexpr int segment_search_size = 512;  // px; thresholds are tried on a copy this small.
constexpr int threshold_steps = 16;
constexpr double least_contrast = 16;   // Grey levels.
constexpr double stable_change = 0.03;  // Of a region's area, from one threshold to the next.
constexpr double smallest_region_share = 0.004;  // Of the picture; anything less is dust.

struct Edge {
  double level = 0;  // Halfway across it.
  bool field_is_even = false;
};

/// Where layers of a translucent fabric overlap it
/// is darker, so the inside is read from the lighter parts.
Edge edge_of(const Image& image, const Region& region) {
  constexpr double reach = 3;  // px
  const auto level_at = [&](Vec2 point) -> double {
    return image.row(
        std::clamp(static_cast<int>(point.y), 0,
                   image.height - 1))[std::clamp(static_cast<int>(point.x), 0, image.width - 1)];
  };
  const std::vector<Vec2> outline = trace(image, region);
  std::vector<double> inside;
  std::vector<double> outside;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 point = outline[(i + 2) % outline.size()];
    const Vec2 along = outline[(i + 4) % outline.size()] - outline[i];
    const Vec2 inward = reach / std::max(norm(along), 1.0) * Vec2{-along.y, along.x};
    inside.push_back(level_at(point + inward));
    outside.push_back(level_at(point - inward));
  }
  const double dark = quantile(inside, 0.75);
  const double light = quantile(outside, 0.5);
  return {(dark + light) / 2,
          quantile(outside, 0.9) - quantile(outside, 0.1) < 0.2 * (light - dark)};
}

}  // namespace

DarkShape find_dark_shape(const Image& image) {
  const Image small = shrunk(image, shrink_factor(image, segment_search_size));
  const std::vector<double> levels(small.pixels.begin(), small.pixels.end());
  const double darkest = quantile(levels, smallest_region_share / 2);
  const double lightest = quantile(levels, 1 - smallest_region_share / 2);
  DarkShape shape;
  if (lightest - darkest < least_contrast) return shape;

  Region outer;
  for (int step = 1; step < threshold_steps; ++step) {
    const Region region =
        central_region(small, std::lerp(lightest, darkest, 1.0 * step / threshold_steps));
    const bool stable = std::abs(outer.area - region.area) < stable_change * region.area;
    outer = region;
    if (!stable || region.area < smallest_region_share * count(levels)) continue;
    if (!region.touches_frame) {
      const Image smooth = smoothed(image);
      const Edge edge = edge_of(small, region);
      const Region whole = central_region(smooth, edge.level);
      if (whole.area > 0 && !whole.touches_frame) {
        shape.outline = trace(smooth, whole);
        shape.field_is_even = edge.field_is_even;
        return shape;
      }
    }
    shape.cut_shape_seen = true;
  }
  return shape;
}

}  // namespace muslin
