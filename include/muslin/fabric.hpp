#pragma once

#include <optional>
#include <string>

namespace muslin {

/// A linear orthotropic fabric, in SI units.
struct Fabric {
  /// Force per width and per unit strain (per radian, for shear), in N/m.
  struct Stretch {
    double warp = 0;
    double weft = 0;
    double shear = 0;
  };

  /// Moment per width and per unit curvature, in N*m.
  struct Bending {
    double warp = 0;
    double weft = 0;
    std::optional<double> bias;  ///< At 45 degrees; see bias_rigidity().
  };

  std::string name;
  double weight = 0;                ///< kg/m2
  std::optional<double> thickness;  ///< m
  std::optional<double> friction;   ///< Coulomb coefficient
  Stretch stretch;
  Bending bending;
};

/// The stated rigidity on the bias, or else ((sqrt(warp) + sqrt(weft)) / 2)^2.
double bias_rigidity(const Fabric::Bending& bending);

/// Overhang at which a strip droops under its own weight, in metres (Peirce 1930).
double bending_length(double rigidity, double weight);

}  // namespace muslin
