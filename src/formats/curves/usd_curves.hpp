#pragma once

#include "formats/curves/curve_file.hpp"
#include "formats/curves/usda_parser.hpp"

namespace muslin {

/// Adds those of the last prim of a path, which is BasisCurves or NurbsCurves. Pinned Catmull-Rom
/// curves keep their control points, and any others become polylines.
void add_usd_curves(std::span<const UsdPrim> path, CurveFile& file);

}  // namespace muslin
