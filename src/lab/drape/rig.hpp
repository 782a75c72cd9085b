#pragma once

#include <string>

#include "base/units.hpp"
#include "muslin/drape.hpp"

namespace muslin {

namespace quantities {
inline constexpr Quantity rig_size{"a specimen or a disc", "m", "cm mm in", 0.01, 2};
inline constexpr Quantity scale{"a photo's scale", "m/px", "mm/px px/cm px/mm", 5e-6, 0.01};
inline constexpr Quantity scale_error{"a scale's error", "", "%", 0, 0.2};
inline constexpr Quantity marker_size{"a marker's side", "m", "mm cm in", 0.003, 0.5};
inline constexpr Quantity disc_height{"a disc's height", "m", "cm mm in", 0, 2};
inline constexpr Quantity camera_height{"a camera's height", "m", "cm m in", 0.1, 100};
}  // namespace quantities

double disc_area(const Rig& rig);
double specimen_area(const Rig& rig);

/// From the centre of the flat specimen to its edge, at an angle anticlockwise from the weft.
double specimen_reach(const Rig& rig, double angle);

/// From the centre of the flat specimen to its farthest point.
double farthest_reach(const Rig& rig);

/// How far the flat specimen reaches beyond the disc, averaged by area.
double overhang(const Rig& rig);

/// Sets the specimen from "30cm" or "17x25cm".
void parse_specimen(std::string_view text, Rig& rig);

/// "30 cm specimen on a disc of 18 cm".
std::string describe(const Rig& rig);

/// Throws Error unless the sizes are plausible and the specimen overhangs the disc all round.
void check(const Rig& rig);

}  // namespace muslin
