#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "muslin/drape.hpp"
#include "muslin/fabric.hpp"
#include "solvers/accurate/cascade.hpp"

namespace muslin {

/// The message of the Error that the action throws, or "no error".
std::string error_from(const std::function<void()>& action);

/// 150 g/m2, with the default prior's stretch and that mean bending length.
Fabric test_fabric(double bending_length, double warp_over_weft = 1);

/// Moves the inner vertices of a level grid by up to 30% of its spacing, and splits its cells
/// along random diagonals. Pinned vertices stay, and UVs follow.
void make_irregular(PinnedMesh& sheet, double spacing, Random& random);

/// The quadratic form of a Hessian.
double curvature_along(const Mesh& mesh, const Hessian& hessian, const std::vector<double>& change);

/// r = mean + amplitude * cos(waves * angle).
std::vector<Vec2> wavy_outline(double mean_radius, double amplitude, int waves, Vec2 centre = {});

}  // namespace muslin
