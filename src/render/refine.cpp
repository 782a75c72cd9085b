#include <numeric>
#include "base/parallel.hpp"
#include "render/strands.hpp"

namespace muslin {
namespace {

constexpr int most_steps = 10;

/// How far a curve strays from its chords, in units of what is allowed.
double roughness_of(std::span<const CurvePoint> points, const Camera* camera) {
  double worst = 0;
  for (int i = 1; i + 1 < count(points); ++i) {
    const Vec3 before = points[i].position() - points[i - 1].position();
    const Vec3 after = points[i + 1].position() - points[i].position();
    double allowed = 0.07 * std::max(norm(before), norm(after));
    if (camera != nullptr) {
      allowed = std::min(
          allowed, 0.5 * camera->pixel_angle() * norm(points[i].position() - camera->position));
    }
    if (allowed > 0) worst = std::max(worst, norm(after - before) / 8 / allowed);
  }
  return worst;
}

/// Halving would not help a thread that weaves up and down: its middle is on the chord.
int steps_for(double roughness) {
  return roughness <= 1
             ? 1
             : static_cast<int>(std::clamp(std::ceil(std::sqrt(roughness)), 3.0, 1.0 * most_steps));
}

void subdivide(std::span<const CurvePoint> controls, int steps, CurvePoint* out) {
  for (int first = 0; first + 1 < count(controls); ++first) {
    const CurvePoint& from = controls[first];
    const CurvePoint& to = controls[first + 1];
    for (int step = 0; step < steps; ++step) {
      const float share = static_cast<float>(step) / static_cast<float>(steps);
      *out = {.radius = std::lerp(from.radius, to.radius, share),
              .u = std::lerp(from.u, to.u, share),
              .v = std::lerp(from.v, to.v, share),
              .colour = pack(lerp(unpack(from.colour), unpack(to.colour), share))};
      out++->move_to(point_on_curve([&](int k) { return controls[k].position(); }, count(controls),
                                    first, share));
    }
  }
  *out = controls.back();
}

std::vector<std::size_t> firsts_of(const std::vector<int>& sizes) {
  std::vector<std::size_t> firsts(sizes.size() + 1);
  std::inclusive_scan(sizes.begin(), sizes.end(), firsts.begin() + 1, std::plus(), std::size_t{0});
  return firsts;
}

}  // namespace

void refine(std::span<Curves> sets, const Camera* camera, double budget) {
  std::vector<std::vector<double>> roughness;
  for (const Curves& set : sets) {
    const std::vector<std::size_t> firsts = firsts_of(set.sizes);
    std::vector<double>& own = roughness.emplace_back(set.sizes.size());
    parallel_for(count(own), 64, [&](int i) {
      own[i] = roughness_of(std::span(set.points).subspan(firsts[i], set.sizes[i]), camera);
    });
  }
  const auto sizes_at = [&](int set, double patience) {
    std::vector<int> sizes = sets[set].sizes;
    for (int i = 0; i < count(sizes); ++i) {
      sizes[i] = (sizes[i] - 1) * steps_for(roughness[set][i] / patience) + 1;
    }
    return sizes;
  };
  double patience = 1;
  while (patience < 1e6) {
    std::size_t points = 0;
    for (int set = 0; set < count(sets); ++set) points += firsts_of(sizes_at(set, patience)).back();
    if (static_cast<double>(points) <= budget) break;
    patience *= 1.5;
  }
  for (int set = 0; set < count(sets); ++set) {
    Curves fine{.sizes = sizes_at(set, patience)};
    if (fine.sizes == sets[set].sizes) continue;
    const std::vector<std::size_t> old_firsts = firsts_of(sets[set].sizes);
    const std::vector<std::size_t> firsts = firsts_of(fine.sizes);
    fine.points.resize(firsts.back());
    parallel_for(count(fine.sizes), 64, [&](int i) {
      subdivide(std::span(sets[set].points).subspan(old_firsts[i], sets[set].sizes[i]),
                steps_for(roughness[set][i] / patience), &fine.points[firsts[i]]);
    });
    sets[set] = std::move(fine);
  }
}

std::array<Curves, curve_sets.size()> gathered(const CurveStream& stream,
                                               const std::function<bool(CurveSet)>& is_wanted) {
  std::vector<Curves> tiles(stream.sets.size());
  parallel_for(count(tiles), 1, [&](int tile) {
    if (is_wanted(stream.sets[tile])) tiles[tile] = stream.make(tile);
  });
  std::array<Curves, curve_sets.size()> sets;
  std::array<std::size_t, curve_sets.size()> sizes{};
  for (int tile = 0; tile < count(tiles); ++tile) {
    sizes[static_cast<int>(stream.sets[tile])] += tiles[tile].points.size();
  }
  for (int tile = 0; tile < count(tiles); ++tile) {
    const auto set = static_cast<int>(stream.sets[tile]);
    const Curves own = std::move(tiles[tile]);
    sets[set].points.reserve(sizes[set]);
    sets[set].sizes.insert(sets[set].sizes.end(), own.sizes.begin(), own.sizes.end());
    sets[set].points.insert(sets[set].points.end(), own.points.begin(), own.points.end());
  }
  return sets;
}

}  // namespace muslin
