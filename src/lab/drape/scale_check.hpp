#pragma once

#include <span>
#include "image/image.hpp"
#include "lab/drape/view.hpp"

namespace muslin {

// These throw Error for a scale that cannot be right, and add a warning to the drape for one that
// is doubtful.

/// Draping moves no two points of a specimen apart, and leaves the disc covered. `hem` is in
/// metres.
void check_against_specimen(std::span<const Vec2> hem, const Rig& rig, Drape& drape);

/// Where the disc shows within the outline, which is in pixels.
void check_against_disc(const Image& photo, std::span<const Vec2> outline, const View& view,
                        const Rig& rig, Drape& drape);

/// The relative standard error of the size of a disc that is seen through cloth.
inline constexpr double covered_disc_error = 0.015;

}  // namespace muslin
