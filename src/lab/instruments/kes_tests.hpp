#pragma once

#include "base/units.hpp"
#include "muslin/lab.hpp"

namespace muslin {

namespace quantities {
inline constexpr Quantity load{"a force per width", "N/m", "gf/cm N/m", 0.1, 1e5};
inline constexpr Quantity clamped_side{"a side of a specimen", "m", "cm mm", 0.01, 0.5};
}  // namespace quantities

enum class KesKind { tensile, shear, bend };

/// The mode of deformation that the test measures. A test on the bias mixes several.
std::optional<int> mode_of(KesKind kind, Direction direction);

}  // namespace muslin
