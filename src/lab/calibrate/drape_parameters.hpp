#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include "base/math.hpp"
#include "lab/drape/drape.hpp"
#include "muslin/fabric.hpp"

namespace muslin {

/// A fabric on a round rig, as dimensionless groups. Fabrics with equal groups drape alike at any
/// size and weight.
using DrapeParameters = std::array<double, 9>;

namespace parameter {
enum : int {
  disc,        ///< Its diameter over the specimen's.
  length,      ///< ln(mean bending length / overhang)
  anisotropy,  ///< ln(the larger rigidity / the smaller)
  twist,       ///< ln(relative twist)
  shear,       ///< ln(stiffness / (weight g overhang))
  stretch,     ///< The same, of the mean of warp and weft.
  curl,        ///< Times the bending length.
  unevenness,  ///< Irregular stiffness.
  cockle,      ///< Irregular curvature, times the bending length.
};
}  // namespace parameter

struct ParameterRange {
  std::string_view name;
  double low = 0;
  double high = 0;
};

/// The ranges within which the surrogate is trained.
inline constexpr std::array<ParameterRange, std::tuple_size_v<DrapeParameters>> parameter_ranges{{
    {"the disc's share of the specimen", 0.45, 0.72},
    {"the bending length", -2.4, -0.1},
    {"the anisotropy", 0, 2.6},
    {"the bias rigidity", -1.4, 1.2},
    {"the shear stiffness", 3.2, 8.2},
    {"the stretch stiffness", 7.2, 12.4},
    {"the curl", -0.4, 0.4},
    {"the irregular stiffness", 0, 0.7},
    {"the irregular curvature", 0, 0.35},
}};

/// A non-linear fabric counts with its slopes at rest.
DrapeParameters parameters_of(const Fabric& fabric, const Rig& rig);

/// The prior with the parameter set's bending, curl and irregularity. Its stiffer thread stays so.
Fabric bent_as(const DrapeParameters& parameters, Fabric prior, const Rig& rig);

/// The statistics of a drape, scaled to a specimen that is 30 cm across.
using Statistics = std::array<double, 2 + spectrum_terms>;

namespace statistic {
enum : int {
  length,    ///< nominal_log_length() of the coefficient.
  folds,     ///< The root of their number.
  spectrum,  ///< The first of the roots of its terms.
};
}  // namespace statistic

Statistics statistics_of(const Drape& drape, const Rig& rig);

}  // namespace muslin
