#pragma once

#include <array>
#include <compare>
#include <span>

#include "base/math.hpp"

namespace muslin {

/// A vertex and a triangle, or two edges, as indices of points.
struct Pair {
  std::array<int, 4> points{};
  int first_side = 1;  ///< How many of the points belong to the first of the two.

  auto operator<=>(const Pair&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A pair that touches, or would. Its gap is taken as linear in its points.
struct Contact {
  /// How one Newton step treats it. A step that ignores a contact says nothing of its force.
  enum class Activity {
    pushing,
    loose,     ///< Out of range: ignored.
    reaching,  ///< In range and expected to bear a force, but slack: its spring pulls too.
  };

  Pair pair;
  std::array<int, 2> triangles{};  ///< One that holds each side.
  std::array<double, 4>
      weights{};  ///< The points' sum with these runs from the second side to the first.
  Vec3 normal;
  double range = 0;      ///< The gap below which it pushes, m.
  double stiffness = 0;  ///< At that gap, N/m.
  double hardening = 0;  ///< What the loads around it add to that, N/m.
  double firmness = 1;   ///< The share of that hardening which it takes.
  double friction = 0;
  double force = 0;     ///< The estimate of its normal force, N.
  Vec3 slip;            ///< How far friction was already sheared when the step began, m.
  double meets_at = 1;  ///< The share of the way to the target at which the sides would meet.

  Activity activity = Activity::pushing;

  [[nodiscard]] bool blocks() const { return meets_at < 1; }
};

Vec3 separation(const Contact& contact, std::span<const Vec3> points);

inline double gap_of(const Contact& contact, std::span<const Vec3> points) {
  return dot(contact.normal, separation(contact, points));
}

}  // namespace muslin
