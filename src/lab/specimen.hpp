#pragma once

#include "accurate/cascade.hpp"
#include "muslin/drape.hpp"

namespace muslin {

enum class Spacing { graded, uniform };

/// Rings and spokes around a fan that is clamped on the disc. `resolution` is the spacing halfway
/// down the overhang. Graded rings close up toward the disc's rim, where the bend is sharpest.
PinnedMesh drape_specimen(const Rig& rig, double resolution, Spacing spacing = Spacing::graded);

/// A strip, half as wide as it overhangs, that runs along X from a clamp at 0. Its length lies at
/// an angle anticlockwise from the weft.
PinnedMesh strip_specimen(double length, double grain_angle, double resolution);

}  // namespace muslin
