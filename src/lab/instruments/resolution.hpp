#pragma once

#include <string>
#include <vector>

#include "base/units.hpp"

namespace muslin {

namespace quantities {
inline constexpr Quantity resolution{"a mesh's spacing", "m", "mm cm", 1e-5, 0.2};
inline constexpr Quantity strip_length{"a strip's overhang", "m", "cm mm", 1e-3, 2};
}  // namespace quantities

/// Throws Error if a piece of that area would need too many vertices at that spacing.
void check_resolution(double resolution, double area);

/// Spacings from `coarsest` down to `finest`, none less than 0.4 of the one before.
std::vector<double> resolution_ladder(double coarsest, double finest);

/// Warns if the spacing is too coarse for the folds of a fabric with that bending length.
void warn_if_coarse(double resolution, double bending_length, std::vector<std::string>& warnings);

}  // namespace muslin
