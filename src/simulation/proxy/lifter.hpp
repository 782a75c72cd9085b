#pragma once

#include <span>
#include <vector>

#include "collision/tangles.hpp"

namespace muslin {

/// Lifts cloth that a proxy carries out of the colliders and of other garments. It works outward
/// from where they cross, so cloth that is clear costs little.
class Lifter {
 public:
  explicit Lifter(Surfaces surfaces);
  Lifter(const Lifter&) = delete;
  Lifter& operator=(const Lifter&) = delete;

  /// Each vertex belongs on the same side as its foot on the proxy.
  void lift(std::span<const Vec3> feet, std::span<const Vec3> colliders, std::vector<Vec3>& cloth);

 private:
  std::vector<int> raise_vertices(std::span<const Crossing> crossings);
  std::vector<int> raise_corners(std::span<const Crossing> crossings);
  void flatten(std::span<const Crossing> crossings, std::vector<int>& moved);
  double side_of(int vertex);

  Surfaces surfaces_;  // In which no cloth meets itself.
  PairSearch pairs_;
  std::vector<std::vector<int>> neighbours_;

  // Of one frame.
  std::vector<Vec3> points_;
  std::vector<Vec3> moves_;  // By vertex; 0 between two rounds.
  std::span<const Vec3> feet_;
  std::vector<signed char> sides_;  // By vertex; 0 until it is needed.
};

}  // namespace muslin
