#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "muslin/drape.hpp"
#include "muslin/fabric.hpp"
#include "muslin/progress.hpp"
#include "muslin/solver.hpp"

namespace muslin {

enum class CalibrationMethod {
  automatic,  ///< Fits statistics over drops.
  genetic,    ///< Evolves a fabric whose one drop has the photos' spectrum.
};

struct CalibrationSettings {
  Rig rig;
  CalibrationMethod method = CalibrationMethod::automatic;
  std::optional<int> max_simulations;  ///< 36 for the automatic method, 5,000 for the genetic.
  std::uint64_t seed = 0;
  Solver solver = Solver::accurate;
  Progress progress;
};

struct Calibration {
  Fabric fabric;
  double bending_length_low = 0;  ///< A 90% interval for the mean bending length, m.
  double bending_length_high = 0;
  bool anisotropy_determined = false;  ///< If not, warp over weft rigidity is the prior's.
  std::vector<Drape> drops;            ///< Simulated with the fabric.
  double similarity = 0;               ///< The mean over every photo and drop.
  int simulations = 0;
  bool converged = false;
  std::vector<std::string> warnings;
};

/// A typical woven of that weight, in kg/m2.
Fabric default_prior(double weight);

/// Finds a fabric that drapes as the photos do. What they cannot show is kept from the prior.
Calibration calibrate(std::span<const Drape> photos, const Fabric& prior,
                      const CalibrationSettings& settings = {});

}  // namespace muslin
