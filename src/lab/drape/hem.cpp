#include "lab/drape/hem.hpp"
#include <algorithm>
#include "base/math.hpp"
#include "base/noise.hpp"
#include "geometry/polygon.hpp"
#include "lab/drape/rig.hpp"

namespace muslin {
namespace {

/// Of a hem that reaches so far beyond the disc. The cloth curves, so its chord is a little short:
/// by 3% in simulated drapes of any stiffness.
double depth_at(double reach, double overhang) {
  const double share = std::clamp(reach / overhang, 0.0, 1.0);
  return 0.97 * overhang * std::sqrt(1 - square(share));
}

}  // namespace

Hem true_hem(std::span<const Vec2> seen, const Rig& rig, double camera_height) {
  const double length = overhang(rig);
  Hem hem{.outline = {seen.begin(), seen.end()}};
  std::vector<Vec2> widest = hem.outline;
  for (int round = 0; round < 4; ++round) {  // The disc lies at the centroid of the true outline.
    const Vec2 centre = centroid(hem.outline);
    for (int i = 0; i < count(seen); ++i) {
      const auto lowered = [&](double depth) { return (1 + depth / camera_height) * seen[i]; };
      const auto reach = [&](double depth) { return norm(lowered(depth) - centre) - rig.disc / 2; };
      double depth = 0;
      for (int halving = 1; halving < 16; ++halving) {
        const double deeper = depth + std::ldexp(length, -halving);
        if (depth_at(reach(deeper), length) > deeper) depth = deeper;
      }
      // Where only the disc's shoulder shows, the hem may be anywhere behind it. That is
      // between folds, where it keeps close to the disc.
      const bool could_hide = reach(depth) > reach(0);
      const double shown = could_hide ? smooth_step(reach(0) / (0.2 * length)) : 1;
      widest[i] = lowered(depth);
      hem.outline[i] = lowered(depth * std::lerp(1.0 / 3, 1.0, shown));
    }
  }
  hem.doubt = std::abs(signed_area(widest) - signed_area(hem.outline)) /
              (specimen_area(rig) - disc_area(rig));
  return hem;
}

}  // namespace muslin
