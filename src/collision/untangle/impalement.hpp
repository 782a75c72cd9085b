#pragma once

#include <vector>

#include "collision/untangle/sheets.hpp"
#include "collision/untangle/solids.hpp"

namespace muslin {

/// A solid that goes right through cloth, as a finger does through a skirt. The shortest ways out
/// of it lead apart, and would only stretch the cloth around it.
struct Impalement {
  [[nodiscard]] bool covers(Vec3 point) const { return norm(point - middle) <= radius; }

  Vec3 middle;  ///< Of the ring in which they cross.
  double radius = 0;
  /// What lifts the cloth over the solid's nearer end. A pole, which has none near, cannot be
  /// mended.
  std::vector<Separation> remedies;
};

/// `exits` are those of the cloth that is inside.
std::vector<Impalement> find_impalements(const Surfaces& surfaces, const Sheets& sheets,
                                         const SolidSpace& solids, const std::vector<Vec3>& points,
                                         const std::vector<Meeting>& crossings,
                                         const std::vector<Separation>& exits);

}  // namespace muslin
