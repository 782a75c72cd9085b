#pragma once

#include "muslin/calibrate.hpp"

namespace muslin {

// Each sets the fabric, its drops, the count of simulations and whether it reached its own goal.

Calibration fit_statistics(std::span<const Drape> photos, const Fabric& prior,
                           const CalibrationSettings& settings);

Calibration evolve_fabric(std::span<const Drape> photos, const Fabric& prior,
                          const CalibrationSettings& settings);

}  // namespace muslin
