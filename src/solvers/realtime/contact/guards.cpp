#include "solvers/realtime/contact/guards.hpp"

#include <algorithm>

namespace muslin {

Guards::Guards(int cloth_points) : starts_(cloth_points), last_passes_(cloth_points) {}

void Guards::begin(const Particles& particles) {
  for_each_run(particles.cloth, [&](Run run) {
    std::copy_n(&particles.points[run.first], run.end - run.first, &starts_[run.first]);
  });
  std::ranges::fill(last_passes_, -1);
}

bool Guards::is_breached(const Guard& guard, const Particles& particles) const {
  const auto is_parted = [&](const std::vector<Float3>& places) {
    const auto height = [&](int i) {
      return dot(guard.normal, places[guard.points[i]] - places[guard.points[0]]);
    };
    const float far_side = std::max(height(2), height(3));
    const float gap = guard.first_side == 1 ? -std::max(height(1), far_side)
                                            : std::min(height(1), 0.0F) - far_side;
    return gap > guard.clearance;
  };
  if (is_parted(particles.points) && is_parted(starts_)) return false;
  return approach_of(guard, particles).safe_share < 1;
}

Guards::Approach Guards::approach_of(const Guard& guard, const Particles& particles) const {
  Approach approach;
  for (int i = 0; i < 4; ++i) {
    approach.from[i] = widened(starts_[guard.points[i]]);
    approach.to[i] = widened(particles.points[guard.points[i]]);
  }
  // Sides that are already too near may still part. The test stops within twice its clearance.
  const double clearance =
      std::min<double>(guard.clearance, 0.3 * proximity(approach.from, guard.first_side).distance);
  approach.safe_share = safe_share(approach.from, approach.to, guard.first_side, clearance);
  return approach;
}

void Guards::push(const Guard& guard, int pass, Particles& particles) {
  const auto [from, to, share] = approach_of(guard, particles);
  if (share >= 1) return;
  const auto [weights, normal, distance] = proximity(part_way(from, to, share), guard.first_side);
  double lack = 4 * guard.clearance;
  double mobility = 0;
  for (int i = 0; i < 4; ++i) {
    lack -= weights[i] * dot(normal, to[i] - to[0]);
    mobility += particles.is_pinned[guard.points[i]] ? 0 : square(weights[i]);
  }
  if (mobility < least_mobility || lack <= 0) return;
  for (int i = 0; i < 4; ++i) {
    const int point = guard.points[i];
    if (particles.is_pinned[point]) continue;
    Float3& offset = particles.offsets[point];
    offset = offset + narrowed(lack / mobility * weights[i] * normal);
    particles.points[point] = particles.bases[point] + offset;
    last_passes_[point] = static_cast<signed char>(pass);
  }
}

bool Guards::was_pushed(const Guard& guard, int pass) const {
  return std::ranges::any_of(guard.points, [&](int point) { return last_passes_[point] == pass; });
}

}  // namespace muslin
