#pragma once

#include <array>
#include <limits>

namespace muslin {

/// How a skeleton leads one vertex of cloth, by linear blend skinning. The vertex is simulated, but
/// is kept near its skinned place.
struct SkinVertex {
  std::array<int, 4> joints{};
  std::array<double, 4> weights{1};  ///< They are scaled to sum to 1.

  /// From its skinned place, m. With 0 it is pinned there.
  double max_distance = std::numeric_limits<double>::infinity();

  /// How far it may go behind that place, m. A face's front is where its corners run anticlockwise.
  double backstop = std::numeric_limits<double>::infinity();
};

/// The three rows of a joint's skinning matrix, which takes the cloth as it was given to the world.
using Joint = std::array<std::array<double, 4>, 3>;

}  // namespace muslin
