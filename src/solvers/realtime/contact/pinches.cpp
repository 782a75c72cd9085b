#include "solvers/realtime/contact/pinches.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace muslin {
namespace {

constexpr int most_layers = 4;  // That word of a wall passes through, from each side.

/// Calls visit(particle) for the points of cloth that bear a good part of a squeeze.
void for_each_bearer(const Squeeze& squeeze, int cloth, const auto& visit) {
  for (int i = 0; i < 4; ++i) {
    if (squeeze.points[i] < cloth && std::abs(squeeze.weights[i]) > 0.2F) visit(squeeze.points[i]);
  }
}

}  // namespace

PinchFinder::PinchFinder(int cloth_points) : walls_(cloth_points), is_pinched_(cloth_points) {}

/// A particle keeps the first wall. Those of a thin rod are opposite too, but they face away.
void PinchFinder::tell(int particle, const Wall& wall) {
  constexpr float opposite = -0.3F;
  constexpr float least_room = 6;  // Ranges. Cloth is flattened until walls are so near.
  Wall& known = walls_[particle];
  if (known.normal == Float3{}) known = wall;
  if (dot(known.normal, wall.normal) > opposite) return;
  const float room = dot(known.normal - wall.normal, wall.place - known.place) / 2;
  if (room > -wall.range && room - known.dent - wall.dent < least_room * wall.range) {
    is_pinched_[particle] = 1;
  }
}

void PinchFinder::mark(std::span<Squeeze> squeezes, std::span<const Float3> points, const MovingColliders& colliders) {
  const int cloth = count(walls_);
  std::ranges::fill(walls_, Wall{});
  std::ranges::fill(is_pinched_, 0);
  for (const Squeeze& squeeze : squeezes) {
    if (!squeeze.has_collider(cloth)) continue;
    const Float3 normal = (squeeze.points[0] < cloth ? 1.0F : -1.0F) * squeeze.normal;
    Wall wall{.normal = normal, .range = squeeze.range};
    for (int i = 0; i < 4; ++i) {
      const int point = squeeze.points[i];
      const float weight = std::abs(squeeze.weights[i]);
      if (point < cloth) wall.place = wall.place + weight * points[point];
      if (point >= cloth) wall.dent += weight * colliders.depth_at(point - cloth);
    }
    if (squeeze.solids_dent != nullptr) wall.dent = *squeeze.solids_dent;
    for_each_bearer(squeeze, cloth, [&](int particle) { tell(particle, wall); });
  }
  for (int layer = 0; layer < most_layers; ++layer) {
    for (const Squeeze& squeeze : squeezes) {
      if (squeeze.has_collider(cloth)) continue;
      for_each_bearer(squeeze, cloth, [&](int from) {
        if (walls_[from].normal == Float3{}) return;
        for_each_bearer(squeeze, cloth, [&](int to) {
          tell(to, walls_[from]);
          is_pinched_[to] |= is_pinched_[from];
        });
      });
    }
  }
  for (Squeeze& squeeze : squeezes) {
    for_each_bearer(squeeze, cloth, [&](int particle) {
      squeeze.is_pinched = squeeze.is_pinched || is_pinched_[particle] != 0;
    });
  }
}

}  // namespace muslin
