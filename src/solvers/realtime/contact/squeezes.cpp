#include "solvers/realtime/contact/squeezes.hpp"

#include <algorithm>
#include <utility>

#include "base/math.hpp"

namespace muslin {
namespace {

constexpr int cloth_sweeps = 6;  // Enough to lift a few layers.
constexpr int pinch_sweeps = 12;
constexpr int last_sweeps = 4;
constexpr float tolerance = 0.05F;    // Of the range.
constexpr float deepest_dent = 0.1F;  // m: a limb's thickness.

}  // namespace

Parting::Parting(int points) : shifts_(points) {}

float Parting::gap_of(const Squeeze& squeeze) const {
  Float3 sum;
  for (int i = 0; i < 4; ++i) sum = sum + squeeze.weights[i] * shifts_[squeeze.points[i]];
  return squeeze.gap + dot(squeeze.normal, sum);
}

/// One pass of Gauss and Seidel. Returns whether it moved anything.
bool Parting::sweep(std::span<Squeeze> squeezes, Movers movers, const Particles& particles,
                    const MovingColliders& colliders) {
  bool has_moved = false;
  for (Squeeze& squeeze : squeezes) {
    const bool has_collider = squeeze.has_collider(particles.cloth);
    const float least = has_collider ? Squeeze::narrowest : Squeeze::narrowest_in_cloth;
    const float lack = least * squeeze.range - gap_of(squeeze);
    if (lack < tolerance * squeeze.range) continue;
    if (has_collider && movers == Movers::cloth_from_cloth) continue;
    std::array<float, 4> shares{};
    float free_weight = 0;
    const bool solid_yields = movers == Movers::all && squeeze.solids_dent != nullptr;
    float mobility = solid_yields ? 1 : 0;
    for (int i = 0; i < 4; ++i) {
      const int point = squeeze.points[i];
      const bool is_free = point < particles.cloth && !particles.is_pinned[point];
      const bool yields = point >= particles.cloth && movers == Movers::all &&
                          colliders.depth_at(point - particles.cloth) < deepest_dent;
      shares[i] = is_free || yields ? squeeze.weights[i] : 0;
      free_weight += is_free ? std::abs(shares[i]) : 0;
      mobility += shares[i] * shares[i];
    }
    if (free_weight < 0.5F) continue;  // A pin goes where it is told, also through a collider.
    for (int i = 0; i < 4; ++i) {
      Float3& shift = shifts_[squeeze.points[i]];
      shift = shift + lack / mobility * shares[i] * squeeze.normal;
    }
    if (solid_yields) {
      *squeeze.solids_dent += lack / mobility;
      squeeze.gap += lack / mobility;
    }
    has_moved = true;
  }
  return has_moved;
}

void Parting::part(std::span<Squeeze> squeezes, Particles& particles, MovingColliders& colliders) {
  const auto parts = [&](Movers movers, int sweeps) {
    while (sweeps > 0 && sweep(squeezes, movers, particles, colliders)) --sweeps;
    return sweeps > 0;
  };
  if (!parts(Movers::cloth, cloth_sweeps) && !parts(Movers::all, pinch_sweeps)) {
    parts(Movers::cloth_from_cloth, last_sweeps);
  }
  for (Squeeze& squeeze : squeezes) squeeze.gap = gap_of(squeeze);
  for (const Squeeze& squeeze : squeezes) {
    // A dent closes only as fast as the cloth in it has room.
    const float slack =
        std::max((squeeze.gap / squeeze.range - Squeeze::narrowest - 2 * tolerance) /
                     (Squeeze::widest - Squeeze::narrowest),
                 0.0F);
    for (int i = 0; i < 4; ++i) {
      const int point = squeeze.points[i];
      const Float3 shift = std::exchange(shifts_[point], {});
      if (point < particles.cloth) {
        particles.offsets[point] = particles.offsets[point] + shift;
        continue;
      }
      if (shift != Float3{}) colliders.press(point - particles.cloth, shift);
      if (squeeze.weights[i] != 0) colliders.slow(point - particles.cloth, slack * slack * slack);
    }
  }
}

}  // namespace muslin
