#include "solvers/realtime/contact/ballast.hpp"

#include "base/math.hpp"

namespace muslin {
namespace {

// Shares of the range. Between an overload and no squeeze at all, ballast stays as it is, so that
// cloth can rest.
constexpr float overloaded = 0.55F;
constexpr float aimed_gap = 0.7F;

constexpr float fastest_growth = 3;  // In a round.
constexpr float least_firmness = 0.2F;
constexpr float decay = 0.8F;        // In a period.
constexpr float most_ballast = 1e5F;     // Own masses.

}  // namespace

Ballast::Ballast(std::span<const float> own_masses)
    : masses(own_masses.size()),
      own_(own_masses.begin(), own_masses.end()),
      before_(own_.size()),
      is_squeezed_(own_.size()) {}

bool Ballast::is_needed(std::span<const Squeeze> squeezes) {
  return std::ranges::any_of(
      squeezes, [](const Squeeze& own) { return own.gap < overloaded * own.range; });
}

void Ballast::grow(std::span<const Squeeze> squeezes, std::span<const Float3> loads) {
  const int cloth = count(own_);
  before_ = masses;
  for (const Squeeze& squeeze : squeezes) {
    if (squeeze.gap >= overloaded * squeeze.range) continue;
    const float excess = std::min((1 - squeeze.gap / squeeze.range) / (1 - aimed_gap), fastest_growth);
    // The share of a load that the cloth itself bears. An inner layer takes that of the outer one.
    float tautness = 0;
    for (int i = 0; i < 4; ++i) {
      if (squeeze.points[i] >= cloth || std::abs(squeeze.weights[i]) < 0.25F) continue;
      const Float3 load = loads[squeeze.points[i]];
      tautness = std::max(tautness, std::abs(dot(load, squeeze.normal)) / (load.unused + 1e-20F));
    }
    for (int i = 0; i < 4; ++i) {
      const int point = squeeze.points[i];
      if (point >= cloth) continue;
      const auto grown = [&](float mass, float factor) {
        const float share = std::min(2 * std::abs(squeeze.weights[i]), 1.0F);
        const float growth = 1 + share * (factor - 1);
        return growth > 1 ? std::min(growth * std::max(mass, own_[point]), most_ballast * own_[point]) : 0;
      };
      auto& [all, against_colliders] = masses[point];
      against_colliders =
          std::max(against_colliders, grown(before_[point].against_colliders, tautness * excess));
      all = std::max({all, against_colliders,
                      squeeze.has_collider(cloth) ? 0 : grown(before_[point].all, excess)});
    }
  }
  // A collider must still be able to stop the particle.
  for (const Squeeze& squeeze : squeezes) {
    for (int i = 0; i < 4 && squeeze.has_collider(cloth); ++i) {
      const int point = squeeze.points[i];
      if (point >= cloth || squeeze.weights[i] == 0) continue;
      auto& [all, against_colliders] = masses[point];
      all = std::min(all, std::max(against_colliders, own_[point]) / least_firmness);
    }
  }
}

void Ballast::shed(std::span<const Squeeze> squeezes) {
  const int cloth = count(own_);
  std::ranges::fill(is_squeezed_, Sides{});
  for (const Squeeze& squeeze : squeezes) {
    for (int i = 0; i < 4; ++i) {
      if (squeeze.points[i] >= cloth || squeeze.weights[i] == 0) continue;
      is_squeezed_[squeeze.points[i]][squeeze.has_collider(cloth) ? 1 : 0] = true;
    }
  }
  for (int i = 0; i < cloth; ++i) {
    auto& [all, against_colliders] = masses[i];
    if (all == 0) continue;
    if (!is_squeezed_[i][1]) against_colliders *= decay;
    if (!is_squeezed_[i][0]) all = std::max(decay * all, against_colliders);
    if (all <= own_[i]) masses[i] = {};
  }
}

}  // namespace muslin
