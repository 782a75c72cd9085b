#include "solvers/realtime/hierarchy/spring.hpp"

#include <algorithm>

namespace muslin {

double Band::overlap(Band other) const {
  return std::max(std::min(to, other.to) - std::max(from, other.from), 0.0);
}

Spring part_of(const Law& law, Band band) {
  const auto part_of_slope = [&](double slope) {
    return band.overlap({0, std::min(slope, 1.0)}) + band.overlap({1 + law.grip, slope + law.grip});
  };
  Spring spring{.grip = band.overlap({1, 1 + law.grip}), .reversal = reversal_rate(law)};
  if (spring.grip > 0) spring.friction = law.friction * spring.grip / law.grip;
  double slope = part_of_slope(1);
  spring.compression = slope > 0 ? part_of_slope(law.compression) / slope : law.compression;

  const double steepest = steepest_slope(law);
  const double loss =
      band.overlap({steepest + law.grip, stiffness_bound(law)}) / (spring.reversal * steepest);
  double lost_slope = 0;
  for (const Law::Piece& piece : law.pieces) {
    const Spring::Hinge hinge{piece.from, part_of_slope(piece.slope) - slope,
                              loss * piece.slope - lost_slope};
    if (hinge.stiffening == 0 && hinge.loss == 0) continue;
    spring.hinges.push_back(hinge);
    slope = part_of_slope(piece.slope);
    lost_slope = loss * piece.slope;
  }
  return spring;
}

Spring rescaled(Spring spring, double strain_factor, double force_factor) {
  const double slope_factor = force_factor / strain_factor;
  for (Spring::Hinge& hinge : spring.hinges) {
    hinge = {strain_factor * hinge.from, slope_factor * hinge.stiffening,
             slope_factor * hinge.loss};
  }
  spring.friction *= force_factor;
  spring.grip *= slope_factor;
  return spring;
}

}  // namespace muslin
