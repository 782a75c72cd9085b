#include "yarn/crimp.hpp"
#include "base/noise.hpp"

namespace muslin {
namespace {

constexpr double allowed_overlap = 0.075;  // Of a diameter: yarn is soft.
constexpr double highest = 1.1;  // In spacings. Threads that would need more must flatten.

/// The least distance of the layers that keeps the axes of a plain weave `clearance` apart.
double layer_distance(Vec2 spacing, double warp_share, double clearance) {
  constexpr int steps = 100;
  double needed = 0;
  for (int row = 0; row < steps; ++row) {
    for (int column = 0; column < steps; ++column) {
      const Vec2 along = Vec2{1.0 * column, 1.0 * row} / steps;
      const double lacking =
          square(clearance) - square(along.x * spacing.x) - square(along.y * spacing.y);
      const double apart =
          1 - 2 * std::lerp(smooth_step(along.x), smooth_step(along.y), warp_share);
      if (lacking > 0) needed = std::max(needed, std::sqrt(lacking) / std::max(apart, 1e-9));
    }
  }
  return needed;
}

}  // namespace

Crimp::Crimp(const WeaveLook& look, const std::array<Sett, 2>& setts) {
  const double radii = setts[0].mean_radius() + setts[1].mean_radius();
  const Vec2 spacing{setts[warp_wise].mean_spacing(), setts[weft_wise].mean_spacing()};
  const double needed = layer_distance(spacing, look.warp_crimp, (1 - allowed_overlap) * radii);
  const double distance =
      look.amplitude *
      std::max(radii, std::min(needed, highest * std::sqrt(spacing.x * spacing.y)));
  shares_ = {look.warp_crimp * distance / radii, (1 - look.warp_crimp) * distance / radii};
  for (const ThreadDirection direction : directions) {
    half_thickness_ =
        std::max(half_thickness_, shares_[direction] * radii + setts[direction].mean_radius());
  }
}

}  // namespace muslin
