#include "solvers/realtime/contact/guards.hpp"

#include <algorithm>

namespace muslin {

Guards::Guards(int cloth_points, int shares, float longest_shift)
    : longest_shift_(longest_shift),
      parts_(shares),
      starts_(cloth_points),
      leeways_(cloth_points),
      last_passes_(cloth_points) {
  for (Part& part : parts_) {
    part.guards.reserve(PairList::room_for_touches);
    part.breached.reserve(PairList::room_for_touches);
  }
}

void Guards::begin(const Particles& particles) {
  for_each_run(particles.cloth, [&](Run run) {
    std::copy_n(&particles.points[run.first], run.end - run.first, &starts_[run.first]);
    std::fill_n(&leeways_[run.first], run.end - run.first, longest_shift_);
  });
  std::ranges::fill(last_passes_, -1);
}

void Guards::post(int index, PairList::Share& share) {
  constexpr float clearance = 0.05F;  // Of the range.
  std::vector<Guard>& guards = parts_[index].guards;
  guards.clear();
  PairList::for_each_source(share, [&](int touch, int list, Candidate& candidate) {
    if (std::max(candidate.points[0], candidate.points[3]) >= count(starts_)) return;
    if (share.touches.sources[touch].is_crossed) return;
    const Triples& normals = share.touches.batches[touch / batch_size].normals;
    guards.push_back({candidate.points, Touches::get(normals, touch % batch_size),
                      first_side_of(list), clearance * candidate.range});
    candidate.separation = {};
  });
}

void Guards::keep_sides(std::span<const int> busy, Particles& particles, std::span<char> suspects) {
  constexpr int most_passes = 12;
  particles.add_up();
  for (int pass = 0, breaches = 1; pass < most_passes && breaches > 0; ++pass) {
    share_out(count(busy), [&](int i) { find_breaches(pass, particles, parts_[busy[i]]); });
    breaches = 0;
    for (const int share : busy) {
      for (const int index : parts_[share].breached) {
        push(parts_[share].guards[index], pass, particles);
        suspects[share] = 1;
        ++breaches;
      }
    }
  }
}

/// After the first pass, only where the one before has pushed a point.
void Guards::find_breaches(int pass, const Particles& particles, Part& part) const {
  const auto was_pushed = [&](int point) { return last_passes_[point] == pass - 1; };
  part.breached.clear();
  for (int index = 0; index < count(part.guards); ++index) {
    if (pass > 0 && std::ranges::none_of(part.guards[index].points, was_pushed)) continue;
    if (is_breached(part.guards[index], particles)) part.breached.push_back(index);
  }
}

/// Whether the sides may have met on their way to the particles' present points.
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

/// Moves the sides apart, across the plane in which they would have met.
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
    float& leeway = leeways_[point];
    const float shift = std::clamp<float>(lack / mobility * weights[i], -leeway, leeway);
    if (shift == 0) continue;
    leeway -= std::abs(shift);
    Float3& offset = particles.offsets[point];
    offset = offset + shift * narrowed(normal);
    particles.points[point] = particles.bases[point] + offset;
    last_passes_[point] = static_cast<signed char>(pass);
  }
}

}  // namespace muslin
