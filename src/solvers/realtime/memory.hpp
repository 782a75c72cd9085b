#pragma once

#include <tuple>
#include <vector>

#include "base/serialise.hpp"

namespace muslin {

/// What the realtime solver carries from one step to the next, besides the physical state. Any of
/// the lists may be empty.
struct RealtimeMemory {
  // Of the mesh that is stepped, when its slow forces were last found. Its dampers need them.
  std::vector<Vec3> last_positions;
  std::vector<Vec3> last_velocities;
  double last_step = 0;  ///< s

  /// How far friction has slid in each spring of each level. It suits only the same hierarchy.
  std::vector<double> slips;

  std::vector<Vec3> carrier_positions;
  std::vector<Vec3> carrier_velocities;
};

auto fields_of(Is<RealtimeMemory> auto& a) {
  return std::tie(a.last_positions, a.last_velocities, a.last_step, a.slips, a.carrier_positions,
                  a.carrier_velocities);
}

}  // namespace muslin
