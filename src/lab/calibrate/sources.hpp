#pragma once

#include "fabric/values.hpp"
#include "muslin/calibrate.hpp"

namespace muslin {

/// Says of each value whether the photos determined it. `prior_name` is where the others are from.
Sources sources_of(const Calibration& calibration, const Fabric& given, CalibrationMethod method,
                   std::string_view prior_name);

}  // namespace muslin
