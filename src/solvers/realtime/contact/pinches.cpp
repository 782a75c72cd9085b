#include "solvers/realtime/contact/pinches.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace muslin {
namespace {

constexpr int most_layers = 4;  // That word of a wall passes through, from each side.

constexpr float least_radius = 0.015F;  // m

/// On the cloth.
Float3 place_of(const Squeeze& squeeze, int cloth, std::span<const Float3> points) {
  Float3 sum;
  float total = 0;
  for (int i = 0; i < 4; ++i) {
    const float weight = squeeze.points[i] < cloth ? std::abs(squeeze.weights[i]) : 0;
    sum = sum + weight * points[squeeze.points[i]];
    total += weight;
  }
  return 1 / total * sum;
}

}  // namespace

PinchFinder::PinchFinder(int cloth_points, float spacing, std::span<const int> rigids_at)
    : rigids_at_(rigids_at), radius_(std::max(least_radius, spacing / 2)), reports_(cloth_points) {}

/// A particle keeps the first wall. Those of a thin rod are opposite too, but they face away.
void PinchFinder::tell(int particle, const Wall& wall) {
  constexpr float opposite = -0.3F;
  constexpr float least_room = 6;  // Ranges. Cloth is flattened until walls are so near.
  Report& report = reports_[particle];
  if (report.wall.normal == Float3{}) report.wall = wall;
  const Wall& known = report.wall;
  if (dot(known.normal, wall.normal) > opposite) return;
  const float room = dot(known.normal - wall.normal, wall.place - known.place) / 2;
  if (room > -wall.range && room - known.dent - wall.dent < least_room * wall.range) {
    report.pinch = 0.5F * (wall.place + known.place);
  }
}

void PinchFinder::tell_of_walls(std::span<const Squeeze> squeezes, std::span<const Float3> points,
                                const MovingColliders& colliders) {
  const int cloth = count(reports_);
  for (const Squeeze& squeeze : squeezes) {
    if (!squeeze.has_collider(cloth) || squeeze.gap > squeeze.range) continue;
    if (rigids_at_[std::ranges::max(squeeze.points)] >= 0) continue;
    Wall wall{.normal = (squeeze.points[0] < cloth ? 1.0F : -1.0F) * squeeze.normal,
              .place = place_of(squeeze, cloth, points),
              .dent = squeeze.solids_dent != nullptr ? *squeeze.solids_dent : 0,
              .range = squeeze.range};
    for (int i = 0; i < 4; ++i) {
      if (squeeze.points[i] < cloth) continue;
      wall.dent += std::abs(squeeze.weights[i]) * colliders.depth_at(squeeze.points[i] - cloth);
    }
    squeeze.for_each_bearer(cloth, [&](int particle) { tell(particle, wall); });
  }
}

void PinchFinder::pass_on(const Squeeze& squeeze) {
  const int cloth = count(reports_);
  squeeze.for_each_bearer(cloth, [&](int from) {
    const Report& known = reports_[from];
    if (known.wall.normal == Float3{}) return;
    squeeze.for_each_bearer(cloth, [&](int to) {
      tell(to, known.wall);
      if (!reports_[to].pinch) reports_[to].pinch = known.pinch;
    });
  });
}

void PinchFinder::mark(std::span<Squeeze> squeezes, std::span<const Float3> points,
                       const MovingColliders& colliders) {
  const int cloth = count(reports_);
  tell_of_walls(squeezes, points, colliders);
  for (int layer = 0; layer < most_layers; ++layer) {
    for (const Squeeze& squeeze : squeezes) {
      if (!squeeze.has_collider(cloth) && squeeze.gap < squeeze.range) pass_on(squeeze);
    }
  }
  for (Squeeze& squeeze : squeezes) {
    squeeze.for_each_bearer(cloth, [&](int particle) {
      if (!reports_[particle].pinch) return;
      const Float3 away = place_of(squeeze, cloth, points) - *reports_[particle].pinch;
      squeeze.is_pinched = squeeze.is_pinched || dot(away, away) < radius_ * radius_;
    });
  }
  for (const Squeeze& squeeze : squeezes) {
    squeeze.for_each_bearer(cloth, [&](int particle) { reports_[particle] = {}; });
  }
}

}  // namespace muslin
