#include "image/circle.hpp"
#include "base/statistics.hpp"
#include "geometry/polygon.hpp"
#include "image/colour_image.hpp"

namespace muslin {
namespace {

constexpr int spokes = 72;
constexpr double least_step = 4;  // Grey levels.

/// The rise of level outward, that three quarters of a circle reach. A circle is x, y and radius.
/// It gives up, and returns `floor`, once the rise cannot be more than that.
double step_at(const Image& image, Vec3 circle, double floor = -HUGE_VAL) {
  int low_spokes = 0;
  const double reach = 0.03 * circle.z;
  std::vector<double> steps(spokes);
  for (int i = 0; i < spokes; ++i) {
    const auto level = [&](double radius) {
      return level_at(image, Vec2{circle.x, circle.y} + radius * direction_at(2 * pi * i / spokes));
    };
    // A soft kernel peaks at the middle of a blurred edge, and of a sharp one too.
    for (const double share : {1.0, 0.6, 0.25}) {
      steps[i] += (level(circle.z + share * reach) - level(circle.z - share * reach)) / 3;
    }
    if (steps[i] <= floor && ++low_spokes > spokes / 4 + 1) return floor;
  }
  return quantile(steps, 0.25);
}

/// A grid search for the best circle near a given one.
Vec3 best_near(const Image& image, Vec3 circle, double spacing, int shifts, int growths,
               double largest) {
  Vec3 best = circle;
  double most = -INFINITY;
  const int across = 2 * shifts + 1;
  for (int i = 0; i < across * across * (2 * growths + 1); ++i) {
    const auto [rest, column] = std::div(i, across);
    const auto [growth, row] = std::div(rest, across);
    const Vec3 trial =
        circle + spacing * Vec3{1.0 * column - shifts, 1.0 * row - shifts, 1.0 * growth - growths};
    if (trial.z > largest) continue;
    if (const double step = step_at(image, trial, most); step > most) {
      most = step;
      best = trial;
    }
  }
  return best;
}

/// Whether the level changes on a quarter of the ways from the middle to the outline, which lies at
/// those radii. In a silhouette it does not, which saves the search.
bool varies_within(const Image& image, Vec2 middle, std::span<const double> radii) {
  constexpr double blur = 3;  // Of the outline, px.
  const double central = level_at(image, middle);
  int changing = 0;
  for (int i = 0; i < spokes; ++i) {
    const Vec2 direction = direction_at(2 * pi * i / spokes);
    int radius = 0;
    while (radius < radii[i] - blur &&
           std::abs(level_at(image, middle + radius * direction) - central) < least_step) {
      ++radius;
    }
    changing += radius < radii[i] - blur ? 1 : 0;
  }
  return changing >= spokes / 4;
}

}  // namespace

std::optional<Circle> disc_within(const Image& image, std::span<const Vec2> outline) {
  const Vec2 middle = centroid(outline);
  const double size = std::sqrt(std::abs(signed_area(outline)) / pi);
  const int factor = std::clamp(static_cast<int>(size / 150), 1, shrink_factor(image, 1));
  const Image small = smoothed(shrunk(image, factor));
  const double unit = size / factor;
  std::vector<double> radii = farthest_crossings(outline, middle, spokes);
  for (double& radius : radii) radius /= factor;
  if (!varies_within(small, middle / factor, radii)) return std::nullopt;
  // Nearer than this, the edge of a limp specimen itself would pass for the disc.
  const double largest = 0.95 * quantile(radii, 0.6);
  Vec3 circle{middle.x / factor, middle.y / factor, 0.7 * unit};
  circle = best_near(small, circle, 0.02 * unit, 6, 14, largest);
  circle = best_near(small, circle, 0.004 * unit, 4, 5, largest);
  const double step = step_at(small, circle);
  const double beside = step_at(small, circle + Vec3{0, 0, -0.08 * unit});
  if (step < least_step || beside > step / 2 || circle.z > 0.99 * largest) return std::nullopt;
  return Circle{factor * Vec2{circle.x, circle.y}, factor * circle.z};
}

}  // namespace muslin
