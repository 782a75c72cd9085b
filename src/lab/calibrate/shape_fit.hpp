#pragma once

#include "lab/calibrate/surrogate.hpp"

namespace muslin {

/// The result of fitting the surrogate to photos.
struct ShapeFit {
  DrapeParameters parameters{};  ///< What the photos leave open is as it started.
  bool anisotropy_determined = false;
  double length_error = 0;  ///< Of ln(bending length), with stretch and twist as they started.
};

/// Samples the posterior of the bending length, anisotropy, curl and irregularity. A photo whose
/// face is unknown may be of either.
ShapeFit fit_shape(std::span<const Drape> photos, const Rig& rig, const DrapeParameters& start,
                   std::uint64_t seed);

/// The prediction of statistic::length for drops with the photos' faces.
double expected_length(const DrapeParameters& parameters, std::span<const Drape> photos);

}  // namespace muslin
