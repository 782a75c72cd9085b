#include "image/enclose.hpp"
#include "base/statistics.hpp"
#include "geometry/polygon.hpp"
#include "image/edge_maps.hpp"
#include "image/region.hpp"

namespace muslin {
namespace {

// Edges are slopes of the logarithm of the level, per pixel, so shade does not weaken them.
constexpr double faintest_edge = 0.005;
constexpr double edge_growth = 1.225;  // From one trial to the next: 1.5 in two.
constexpr int trials = 22;
constexpr double most_wavering = 0.12;
constexpr double steady = 0.02;
constexpr double smallest_share = 0.01;  // Of the picture.
constexpr double slight_contact = 0.02;  // Of an outline, with the frame.
constexpr int edge_width = 4;            // px

/// A picture that is the darker the stronger the edges are that part a pixel from the frame. Trial
/// n passes the level 250 - 10 n.
Image as_levels(const Field& barrier) {
  Image image(barrier.width, barrier.height);
  std::ranges::transform(barrier.values, image.pixels.begin(), [](float height) {
    const double trial = std::log((height + 1e-9) / faintest_edge) / std::log(edge_growth);
    return std::clamp(250 - 10 * trial, 0.0, 255.0);
  });
  return image;
}

Vec2 inward_at(std::span<const Vec2> outline, int i) {
  const Vec2 along =
      outline[wrapped(i + 4, count(outline))] - outline[wrapped(i - 4, count(outline))];
  return Vec2{-along.y, along.x} / std::max(norm(along), 1.0);
}

/// Inward from a point, to the first crest that is not dwarfed by a later one.
double climb_from(Vec2 point, Vec2 inward, const Field& slopes) {
  constexpr int foot = -2;
  std::array<double, edge_width + 5> heights{};
  for (int i = 0; i < count(heights); ++i) heights[i] = slopes.at(point + (foot + i) * inward);
  const double least = std::ranges::max(heights) / 3;
  for (int i = 1; i + 1 < count(heights); ++i) {
    const double rise = heights[i] - heights[i - 1];
    const double fall = heights[i] - heights[i + 1];
    if (rise > 0 && fall >= 0 && heights[i] >= least) {
      return foot + i + (rise - fall) / (rise + fall) / 2;
    }
  }
  return 1;
}

/// A flood stops at the foot of an edge. This moves each point on to its crest.
std::vector<Vec2> on_crests(std::span<const Vec2> outline, const Field& slopes) {
  std::vector<double> climbs(outline.size());
  for (int i = 0; i < count(outline); ++i) {
    climbs[i] = climb_from(outline[i], inward_at(outline, i), slopes);
  }
  std::vector<Vec2> moved(outline.size());
  for (int i = 0; i < count(outline); ++i) {
    std::vector<double> near;
    for (int k = -4; k <= 4; ++k) near.push_back(climbs[wrapped(i + k, count(climbs))]);
    moved[i] = outline[i] + quantile(near, 0.5) * inward_at(outline, i);
  }
  std::vector<Vec2> smooth(moved.size());
  for (int i = 0; i < count(moved); ++i) {
    for (int k = -2; k <= 2; ++k) smooth[i] += moved[wrapped(i + k, count(moved))] / 5;
  }
  return smooth;
}

/// Whether two colours could be those of one surface, lit and in shadow.
bool is_shade_of(Vec2 place, Vec2 other, const Opponents& colours) {
  const auto change = [&](int k) { return colours[k].at(place) - colours[k].at(other); };
  const double darkening = -change(0);
  return darkening > -0.03 && darkening < 1.2 &&
         std::hypot(change(1), change(2)) < 0.05 + darkening / 4;
}

bool is_as_smooth(Vec2 place, Vec2 other, const Field& edges) {
  return edges.at(place) < 2 * edges.at(other) + faintest_edge;
}

double shadow_share(std::span<const Vec2> outline, const EdgeMaps& maps) {
  int shaded = 0;
  for (int i = 0; i < count(outline); ++i) {
    const Vec2 stride = 2 * edge_width * inward_at(outline, i);
    const Vec2 inside = outline[i] + stride;
    const Vec2 outside = outline[i] - stride;
    shaded += static_cast<int>(is_shade_of(inside, outside, maps.colours) &&
                               is_as_smooth(inside, outside, maps.edges));
  }
  return 1.0 * shaded / count(outline);
}

/// What lies between two outlines, as mean widths in pixels.
struct Ring {
  double cloth = 0;
  double table = 0;         // Or its shade.
  double sharp_shadow = 0;  // The part of that which ends in an edge.
};

Ring ring_between(std::span<const Vec2> outer, std::span<const Vec2> inner, const EdgeMaps& maps) {
  constexpr int rays = 360;
  const Vec2 middle = centroid(inner);
  const std::vector<double> far = farthest_crossings(outer, middle, rays);
  const std::vector<double> near = farthest_crossings(inner, middle, rays);
  Ring ring;
  for (int i = 0; i < rays; ++i) {
    const double width = far[i] - near[i];
    if (width < 1.5) continue;
    const auto at = [&](double radius) {
      return middle + radius * direction_at(2 * pi * i / rays);
    };
    const Vec2 between = at(far[i] - width / 3);
    const Vec2 outside = at(far[i] + 2 * edge_width);
    const bool has_edge = maps.edges.at(at(far[i])) > maps.edges.at(at(near[i])) / 5;
    const bool is_table = is_shade_of(between, outside, maps.colours) &&
                          (!has_edge || is_as_smooth(between, outside, maps.edges));
    (is_table ? ring.table : ring.cloth) += width / rays;
    if (is_table && has_edge) ring.sharp_shadow += width / rays;
  }
  return ring;
}

/// A shape takes the place of the one around it, unless cloth lies between them.
void add_shape(EnclosedShape shape, const EdgeMaps& maps, std::vector<EnclosedShape>& shapes) {
  if (!shapes.empty()) {
    const Ring ring = ring_between(shapes.back().outline, shape.outline, maps);
    if (ring.table > 2 * ring.cloth) {
      shape.sheds_shadow = shapes.back().sheds_shadow || ring.sharp_shadow > 1;
      shapes.pop_back();
    } else if (ring.cloth < 1) {
      shapes.back().wavering = std::min(shapes.back().wavering, shape.wavering);
      return;
    }
  }
  shape.shadow = shadow_share(shape.outline, maps);
  shapes.push_back(std::move(shape));
}

}  // namespace

EnclosedShapes find_enclosed_shapes(const Picture& photo, const Picture* background,
                                    std::span<const Vec2> clear) {
  const EdgeMaps maps(photo, background);
  // Gaps in faint edges are closed for the flood. Then ridges go: clutter's edges, and loose
  // threads.
  const Field heights = barriers(dilated(maps.edges, 1), clear);
  const Image levels = as_levels(dilated(eroded(heights, edge_width + 1), edge_width));
  std::array<Region, trials> regions;
  for (int trial = 0; trial < trials; ++trial) {
    regions[trial] = central_region(levels, 250 - 10 * trial);
  }
  std::array<double, trials> wavering{};
  wavering.fill(INFINITY);
  for (int trial = 1; trial + 1 < trials; ++trial) {
    if (regions[trial].area < smallest_share * count(levels.pixels)) break;
    wavering[trial] = (regions[trial - 1].area - regions[trial + 1].area) / regions[trial].area;
  }

  const auto is_at_fringe = [&](Vec2 point) {
    return std::min({point.x, point.y, photo.width - point.x, photo.height - point.y}) < fringe + 1;
  };
  EnclosedShapes found;

  for (int trial = 1; trial + 1 < trials; ++trial) {
    const Region& region = regions[trial];
    const bool is_steady = wavering[trial] < steady || (wavering[trial] < most_wavering &&
                                                        wavering[trial] <= wavering[trial + 1]);
    if (!is_steady) continue;
    std::vector<Vec2> outline = trace(levels, region);
    const double contact = mean(outline, is_at_fringe);
    found.cut_shape_seen = found.cut_shape_seen || (contact > 0 && contact < 0.5);
    if (contact > slight_contact) continue;
    add_shape({on_crests(outline, maps.slopes), wavering[trial]}, maps, found.shapes);
  }
  return found;
}

}  // namespace muslin
