#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/disjoint_sets.hpp"
#include "collision/contact.hpp"

namespace muslin {

/// How readily a point leaves its way to avoid a crossing.
enum class Grip : char {
  yielding,  ///< A point of a collider that leaves cloth no room.
  free,
  driven,  ///< By a pin or an animation. It lags only if nothing else helps.
  fixed,   ///< It never moves.
};

/// Mends straight paths on which some pairs would meet, by changing the ends of a few. It knows no
/// forces. This is the fail-safe of Bridson, Fedkiw and Anderson (2002), with zones that only
/// shift.
class Detour {
 public:
  /// Keeps references to its arguments.
  Detour(std::span<const Vec3> from, std::span<const Vec3> to, std::span<const Grip> grips);

  /// Pushes the ends apart, for the contacts that would be too narrow. Returns the points that
  /// moved.
  std::vector<int> push_apart(std::span<const Contact> contacts, Grip firmest_to_move);

  /// Joins the points of each pair that would meet into a zone, all of whose points go the same way
  /// and so cannot meet. Returns the points that moved.
  std::vector<int> join_zones(std::span<const Contact> contacts);

  [[nodiscard]] const std::vector<Vec3>& ends() const { return ends_; }

 private:
  bool open(const Contact& contact, double least_gap, Grip firmest_to_move);

  std::span<const Vec3> from_;
  std::span<const Vec3> to_;
  std::span<const Grip> grips_;
  std::vector<Vec3> ends_;
  std::vector<double> leashes_;  // By point: how far it may be pushed from where it was to end, m.
  std::vector<int> moved_;
  std::optional<DisjointSets> zones_;
  std::vector<int> zoned_;  // The points that are in one.
};

}  // namespace muslin
