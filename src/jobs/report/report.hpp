#pragma once

#include <span>
#include <string>

#include "fabric/values.hpp"
#include "jobs/photos/photo_file.hpp"
#include "muslin/calibrate.hpp"

namespace muslin {

// Each is one self-contained HTML page. The photos must have kept their pictures.

std::string measurement_report(std::span<const MeasuredPhoto> photos, const Rig& rig);

std::string calibration_report(std::span<const MeasuredPhoto> photos, const Rig& rig,
                               const Calibration& calibration, const Sources& sources);

}  // namespace muslin
