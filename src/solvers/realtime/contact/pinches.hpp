#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solvers/realtime/contact/squeezes.hpp"

namespace muslin {

/// Tells where colliders press on cloth from both sides, through any layers.
class PinchFinder {
 public:
  /// Keeps a reference to each point's rigid, or -1. A rigid makes no pinch: it gives way itself.
  PinchFinder(int cloth_points, float spacing, std::span<const int> rigids_at);

  /// Marks the squeezes that lie in a pinch.
  void mark(std::span<Squeeze> squeezes, std::span<const Float3> points,
            const MovingColliders& colliders);

 private:
  /// A collider's surface, as the cloth near it has heard of it.
  struct Wall {
    Float3 normal;  // Toward the cloth; 0 for none.
    Float3 place;   // Of the cloth on it.
    float dent = 0;
    float range = 0;
  };

  struct Report {
    Wall wall;
    std::optional<Float3> pinch;
  };

  void tell(int particle, const Wall& wall);
  void tell_of_walls(std::span<const Squeeze> squeezes, std::span<const Float3> points,
                     const MovingColliders& colliders);
  void pass_on(const Squeeze& squeeze);

  std::span<const int> rigids_at_;
  float radius_;                 // Around a pinch, within which colliders yield, m.
  std::vector<Report> reports_;  // By particle; blank between two calls.
};

}  // namespace muslin
