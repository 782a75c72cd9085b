#pragma once

#include "lab/calibrate/surrogate.hpp"

namespace muslin {

/// What the surrogate makes of photos.
struct ShapeFit {
  Recipe recipe{};  ///< What the photos leave open is as it started.
  bool anisotropy_determined = false;
  double length_error = 0;  ///< Of ln(bending length), with stretch and twist as they started.
};

/// Samples the posterior of the bending length, anisotropy, curl and irregularity. A photo whose
/// face is unknown may be of either.
ShapeFit fit_shape(std::span<const Drape> photos, const Rig& rig, const Recipe& start,
                   std::uint64_t seed);

/// The forecast of statistic::length for drops with the photos' faces.
double expected_length(const Recipe& recipe, std::span<const Drape> photos);

}  // namespace muslin
