#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "solvers/realtime/contact/squeezes.hpp"

namespace muslin {

/// A touch is as stiff as its points are heavy. So a particle that bears a great load gets ballast,
/// about a thousandth of that load's weight, for as long as it needs it.
///
/// In a pinch it gets only a little, and only against other cloth. So there the layers stay apart,
/// while the colliders stay soft and yield.
class Ballast {
 public:
  /// By particle, kg; 0 if its own mass is enough.
  struct Masses {
    float all = 0;
    float against_colliders = 0;
  };

  explicit Ballast(std::span<const float> own_masses);

  [[nodiscard]] static bool is_overloaded(const Squeeze& squeeze);

  /// Sets the most that a particle may have in a period.
  void limit(int particle, Tautness threads, bool is_tangled);

  /// Lets a particle have up to that mass for the rest of the period, kg.
  void allow(int particle, float mass) {
    ceilings_[particle] = std::max(ceilings_[particle], mass / own_[particle]);
  }

  /// Lets a particle's ballast grow by that factor at most in a round, until it is told otherwise.
  void restrain(int particle, float growth) { growths_[particle] = growth; }

  /// After a round. Each mobility's x is how easily touches move that point.
  bool grow(std::span<const Squeeze> squeezes, std::span<const Float3> mobilities);

  /// After a period, for the particles that its last round did not squeeze.
  void shed(std::span<const Squeeze> squeezes);

  /// Over its own mass, kg.
  [[nodiscard]] float excess(int particle) const {
    return std::max(masses[particle].all - own_[particle], 0.0F);
  }

  /// The share of its mass with which a particle meets a collider.
  [[nodiscard]] float firmness(int particle) const {
    const auto [all, against_colliders] = masses[particle];
    return all == 0 ? 1 : std::max(against_colliders, own_[particle]) / all;
  }

  std::vector<Masses> masses;

 private:
  struct Loads {
    bool by_cloth = false;
    bool outside_pinch = false;
    bool in_pinch = false;
  };

  std::vector<float> own_;
  float whole_mass_;
  std::vector<Masses> before_;
  std::vector<Loads> is_squeezed_;
  std::vector<float> ceilings_;  // In own masses; 0 where it is barred.
  std::vector<float> growths_;
};

}  // namespace muslin
