#include "collision/sweep.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "collision/proximity.hpp"

namespace muslin {
namespace {

constexpr double search_margin =
    1.25;  // Pairs within this many ranges are listed, since the next iteration may close them.
constexpr double zero_gap = 1e-7;      // Of the range.
constexpr double smallest_gap = 1e-4;  // Of the range, at rest.

PairPoints points_of(const Pair& pair, std::span<const Vec3> points) {
  const auto [a, b, c, d] = pair.points;
  return {points[a], points[b], points[c], points[d]};
}

/// The exact tests of one sweep.
class Sweeper {
 public:
  Sweeper(const Surfaces& surfaces, const Glances& glances, std::span<const Vec3> from,
          std::span<const Vec3> to, std::span<const Exemption> exemptions)
      : surfaces_(surfaces), glances_(glances), from_(from), to_(to), exemptions_(exemptions) {}

  void examine(const Pair& pair, Sweep& result) const {
    const ContactMaterial& first = surfaces_.materials[pair.points[0]];
    const ContactMaterial& second = surfaces_.materials[pair.points[3]];
    const bool both_cloth = first.gap > 0 && second.gap > 0;
    double range = range_between(first, second);
    const PairPoints from = points_of(pair, from_);
    const PairPoints to = points_of(pair, to_);
    Proximity nearest = proximity(to, pair.first_side);
    const bool never_meet =
        separated_until(to, from, pair.first_side, nearest.normal, 0.05 * range) >= 1;
    if (never_meet && nearest.distance > search_margin * range) return;
    if (is_exempt(surfaces_, pair.points, pair.first_side, exemptions_)) {
      result.left_out = result.left_out || !never_meet;
      return;
    }

    if (surfaces_.body_of[pair.points[0]] == surfaces_.body_of[pair.points[3]]) {
      const double at_rest =
          proximity(points_of(pair, surfaces_.mesh.positions), pair.first_side).distance;
      if (at_rest < smallest_gap * range) {
        return;  // A seam that is joined in place but not by edges.
      }
      range = std::min(range, at_rest / 2);
    }
    double share = 1;
    if (!never_meet) {
      const double start = proximity(from, pair.first_side).distance;
      if (start < zero_gap * range) {
        result.left_out = true;
        return;
      }
      share = safe_share(from, to, pair.first_side, std::min(0.1 * start, 0.02 * range));
      if (share < 1) nearest = proximity(part_way(from, to, share), pair.first_side);
    }
    if (share == 1 && nearest.distance > search_margin * range) return;
    const double firmness =
        share < 1 ? 1 : glances_.firmness(pair.points, nearest.weights, nearest.normal, to_);
    if (firmness == 0) return;

    result.contacts.push_back({.pair = pair,
                               .weights = nearest.weights,
                               .normal = nearest.normal,
                               .range = range,
                               .stiffness = both_cloth ? std::min(first.stiffness, second.stiffness)
                                                       : first.stiffness + second.stiffness,
                               .firmness = firmness,
                               .friction = friction_between(first, second),
                               .meets_at = share});
  }

 private:
  const Surfaces& surfaces_;
  const Glances& glances_;
  std::span<const Vec3> from_;
  std::span<const Vec3> to_;
  std::span<const Exemption> exemptions_;
};

Sweep examine_overlaps(const PairSearch& pairs, const Sweeper& sweeper, const auto& matters) {
  const std::vector<Sweep> parts =
      pairs.for_each_overlap<Sweep>([&](const Overlaps& overlaps, Sweep& result) {
        for (const Quartet& points : overlaps.vertex_faces) {
          if (matters(points)) sweeper.examine({points, 1}, result);
        }
        for (const Quartet& points : overlaps.edge_pairs) {
          if (matters(points)) sweeper.examine({points, 2}, result);
        }
      });
  Sweep all;
  all.contacts.reserve(
      std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                            [](const Sweep& part) { return part.contacts.size(); }));
  for (const Sweep& part : parts) {
    all.contacts.insert(all.contacts.end(), part.contacts.begin(), part.contacts.end());
    all.left_out = all.left_out || part.left_out;
  }
  return all;
}

}  // namespace

Sweep sweep(const Surfaces& surfaces, PairSearch& pairs, std::span<const Vec3> from,
            std::span<const Vec3> to, std::span<const Exemption> exemptions) {
  pairs.fit(from, to, search_margin * surfaces.widest_gap());
  return examine_overlaps(pairs, Sweeper(surfaces, pairs.glances(), from, to, exemptions),
                          [](const Quartet& /*points*/) { return true; });
}

Sweep sweep_again(const Surfaces& surfaces, PairSearch& pairs, std::span<const Vec3> from,
                  std::span<const Vec3> to, std::span<const Exemption> exemptions,
                  std::span<const int> changed) {
  pairs.redirect(changed, to);
  std::vector<bool> is_changed(to.size());
  for (const int point : changed) is_changed[point] = true;
  return examine_overlaps(
      pairs, Sweeper(surfaces, pairs.glances(), from, to, exemptions), [&](const Quartet& points) {
        return std::ranges::any_of(points, [&](int point) -> bool { return is_changed[point]; });
      });
}

}  // namespace muslin
