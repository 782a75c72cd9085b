#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "solvers/realtime/contact/squeezes.hpp"

namespace muslin {

/// A touch is as stiff as its points are heavy. So a particle that bears a great load gets ballast,
/// about a thousandth of that load's weight, for as long as it needs it.
///
/// Against other cloth it gets whatever keeps the gap. Against a collider it counts only as far as
/// the cloth itself presses, as when it is tight. Pinched cloth is pressed from both sides and has no
/// net load, so there the collider stays soft and yields.
class Ballast {
 public:
  /// By particle, kg; 0 if its own mass is enough.
  struct Masses {
    float all = 0;
    float against_colliders = 0;
  };

  explicit Ballast(std::span<const float> own_masses);

  [[nodiscard]] static bool is_needed(std::span<const Squeeze> squeezes);

  /// After a round. The loads are the net forces of contact by particle, with the sum of their
  /// sizes in the fourth lane.
  void grow(std::span<const Squeeze> squeezes, std::span<const Float3> loads);

  /// After a period, for the particles that its last round did not squeeze.
  void shed(std::span<const Squeeze> squeezes);

  /// The share of its mass with which a particle meets a collider.
  [[nodiscard]] float firmness(int particle) const {
    const auto [all, against_colliders] = masses[particle];
    return all == 0 ? 1 : std::max(against_colliders, own_[particle]) / all;
  }

  std::vector<Masses> masses;

 private:
  using Sides = std::array<bool, 2>;  // By cloth, and by a collider.

  std::vector<float> own_;
  std::vector<Masses> before_;
  std::vector<Sides> is_squeezed_;
};

}  // namespace muslin
