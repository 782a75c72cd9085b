#include "calibrate/sources.hpp"

#include <fmt/core.h>

namespace muslin {

Sources sources_of(const Calibration& calibration, CalibrationMethod method,
                   std::string_view prior_name) {
  const std::string prior = fmt::format("prior: {}", prior_name);
  std::string stretch = prior;
  std::string bending = calibration.anisotropy_determined
                            ? "determined by the photos; which thread is the stiffer is a prior"
                            : "mean determined by the photos; warp over weft is a prior";
  std::string bias = "prior, scaled with warp and weft";
  if (method == CalibrationMethod::genetic) {
    stretch = bias = "fitted, but not determined by the photos";
    bending = "fitted to the photos' spectrum";
  }
  return {{"weight", "given"},       {"thickness", prior},      {"friction", prior},
          {"stretch.warp", stretch}, {"stretch.weft", stretch}, {"stretch.shear", stretch},
          {"bending.warp", bending}, {"bending.weft", bending}, {"bending.bias", bias}};
}

}  // namespace muslin
