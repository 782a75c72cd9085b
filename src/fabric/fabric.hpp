#pragma once

#include "muslin/fabric.hpp"

namespace muslin {

/// D66 of plate theory, in N*m. Bending on the bias is half twist, so the bias rigidity sets it.
double twisting_rigidity(const Fabric::Bending& bending);

/// The twisting rigidity over that which the default bias rigidity implies.
double relative_twist(const Fabric::Bending& bending);

/// The bias rigidity that gives a warp and a weft that relative twist.
double bias_for(const Fabric::Bending& bending, double relative_twist);

/// The inverse of bending_length().
double rigidity_for(double bending_length, double weight);

/// The geometric mean of the warp's and the weft's bending length.
double mean_bending_length(const Fabric& fabric);

/// Throws Error unless every value is plausible and the fabric resists every deformation.
void check(const Fabric& fabric);

}  // namespace muslin
