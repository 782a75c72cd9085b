#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/contact/colliders.hpp"

namespace muslin {

/// A touch whose gap has lost a good part of its range by the end of a round.
struct Squeeze {
  // Shares of the range.
  static constexpr float widest = 0.8F;
  static constexpr float narrowest_in_cloth = 0.45F;  ///< That is left once the points are parted.
  static constexpr float narrowest = 0.3F;            ///< The same, against a collider.

  [[nodiscard]] bool has_collider(int cloth_points) const {
    return std::max(points[0], points[3]) >= cloth_points;
  }

  Quartet points{};
  std::array<float, 4> weights{};
  Float3 normal;
  float gap = 0;
  float range = 0;
  float* solids_dent = nullptr;  ///< If the second side is a solid.
};

/// Moves points so that no squeeze is too narrow, and leaves their velocities alone. Cloth moves
/// first. Where that cannot make room, the cloth is pinched, and the colliders yield.
class Parting {
 public:
  explicit Parting(int points);

  /// Brings the squeezes' gaps up to date too.
  void part(std::span<Squeeze> squeezes, Particles& particles, MovingColliders& colliders);

 private:
  enum class Movers { cloth, all, cloth_from_cloth };

  bool sweep(std::span<Squeeze> squeezes, Movers movers, const Particles& particles,
             const MovingColliders& colliders);
  [[nodiscard]] float gap_of(const Squeeze& squeeze) const;

  std::vector<Float3> shifts_;  // By point; 0 between two calls.
};

}  // namespace muslin
