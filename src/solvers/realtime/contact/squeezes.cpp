#include "solvers/realtime/contact/squeezes.hpp"

#include <algorithm>
#include <utility>

#include "base/math.hpp"

namespace muslin {
namespace {

constexpr int most_sweeps = 8;        // Enough to lift a few layers.
constexpr float tolerance = 0.05F;    // Of the range.
constexpr float deepest_dent = 0.1F;  // m: a limb's thickness.

}  // namespace

Parting::Parting(int points, float longest_shift)
    : longest_shift_(longest_shift), shifts_(points) {}

float Parting::gap_of(const Squeeze& squeeze) const {
  Float3 sum;
  for (int i = 0; i < 4; ++i) sum = sum + squeeze.weights[i] * shifts_[squeeze.points[i]];
  return squeeze.gap + dot(squeeze.normal, sum);
}

/// One pass of Gauss and Seidel. Returns whether it moved anything.
bool Parting::sweep(std::span<Squeeze> squeezes, const Particles& particles,
                    const MovingColliders& colliders) {
  bool has_moved = false;
  for (Squeeze& squeeze : squeezes) {
    const bool has_collider = squeeze.has_collider(particles.cloth);
    const float lack = Squeeze::narrowest * squeeze.range - gap_of(squeeze);
    if (lack < tolerance * squeeze.range) continue;
    const bool yields = has_collider && squeeze.is_pinched;
    has_moved = true;
    if (yields && squeeze.solids_dent != nullptr) {
      *squeeze.solids_dent += lack;
      squeeze.gap += lack;
      continue;
    }
    std::array<float, 4> shares{};
    float mobility = 0;
    for (int i = 0; i < 4; ++i) {
      const int point = squeeze.points[i];
      const bool moves = point < particles.cloth
                             ? !yields && !particles.is_pinned[point]
                             : yields && colliders.depth_at(point - particles.cloth) < deepest_dent;
      shares[i] = moves ? squeeze.weights[i] : 0;
      mobility += shares[i] * shares[i];
    }
    if (mobility < least_mobility) continue;
    for (int i = 0; i < 4; ++i) {
      Float3& shift = shifts_[squeeze.points[i]];
      shift = shift + lack / mobility * shares[i] * squeeze.normal;
      if (squeeze.points[i] < particles.cloth && dot(shift, shift) > square(longest_shift_)) {
        shift = longest_shift_ / std::sqrt(dot(shift, shift)) * shift;
      }
    }
  }
  return has_moved;
}

void Parting::part(std::span<Squeeze> squeezes, Particles& particles, MovingColliders& colliders) {
  for (int left = most_sweeps; left > 0 && sweep(squeezes, particles, colliders);) --left;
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
