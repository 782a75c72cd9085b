#pragma once

#include <span>
#include <vector>

#include "collision/contact.hpp"
#include "collision/pair_search.hpp"

namespace muslin {

/// A point of a collider that presses on cloth, and what it must do to leave the cloth room.
struct Pinch {
  int point = 0;
  double allowance = 0;  ///< How far it may yield, m.
  int opposite = 0;      ///< On the surface that it presses the cloth against; itself, if unknown.
  Vec3 way_out;          ///< That surface's normal.
};

/// The surfaces' points, in three versions.
struct PinchedPoints {
  std::span<const Vec3> safe;      ///< Where nothing crosses, and the contacts were found.
  std::span<const Vec3> wanted;    ///< By Newton's iterate.
  std::span<const Vec3> animated;  ///< Without dents.
};

/// Looks through the cloth from each point that presses on it, for another collider or another part
/// of the same. The search must fit the safe points. An `urgency` of 1 doubles the room, and widens
/// the wedges that count.
std::vector<Pinch> find_pinches(const Surfaces& surfaces, const PairSearch& pairs,
                                std::span<const Contact> contacts, const PinchedPoints& points,
                                double urgency);

}  // namespace muslin
