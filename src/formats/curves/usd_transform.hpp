#pragma once

#include "formats/curves/usda_parser.hpp"
#include "geometry/skeleton.hpp"

namespace muslin {

/// From the last prim of a path that starts with the stage, to a world with Y up.
Affine world_from_prim(std::span<const UsdPrim> path);

}  // namespace muslin
