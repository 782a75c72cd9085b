#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/contact/colliders.hpp"

namespace muslin {

/// A touch whose gap has lost a good part of its range by the end of a round, or one beside that.
struct Squeeze {
  // Shares of the range.
  static constexpr float widest = 0.8F;
  static constexpr float narrowest = 0.3F;  ///< That is left once the points are parted.

  [[nodiscard]] bool has_collider(int cloth_points) const {
    return std::max(points[0], points[3]) >= cloth_points;
  }

  /// Calls visit(particle) for the points of cloth that bear a good part of it.
  void for_each_bearer(int cloth_points, const auto& visit) const {
    for (int i = 0; i < 4; ++i) {
      if (points[i] < cloth_points && std::abs(weights[i]) >= bearing) visit(points[i]);
    }
  }
  static constexpr float bearing = 0.2F;

  Quartet points{};
  std::array<float, 4> weights{};
  Float3 normal;
  float gap = 0;
  float range = 0;
  float* solids_dent = nullptr;  ///< If the second side is a solid.
  bool is_creased = false;       ///< Its sides are close at rest.
  bool is_pinched = false;
};

/// The last resort, where forces have not kept a gap: moves points so that no squeeze is too
/// narrow, and leaves their velocities alone. In a pinch the collider yields, and elsewhere the
/// cloth.
class Parting {
 public:
  /// It moves no point of cloth farther than `longest_shift` at a time.
  Parting(int points, float longest_shift);

  /// Brings the squeezes' gaps up to date too.
  void part(std::span<Squeeze> squeezes, Particles& particles, MovingColliders& colliders);

 private:
  bool sweep(std::span<Squeeze> squeezes, const Particles& particles,
             const MovingColliders& colliders);
  [[nodiscard]] float gap_of(const Squeeze& squeeze) const;

  float longest_shift_;
  std::vector<Float3> shifts_;  // By point; 0 between two calls.
};

}  // namespace muslin
