#pragma once

#include <span>
#include <vector>

#include "geometry/poly_mesh.hpp"

namespace muslin {

/// An animation may part vertices that were welded, as when the panels of a skinned mesh have
/// different weights. This gives those their own vertices again. The frames have the source's.
void open_parting_seams(WeldedMesh& welded, std::span<const std::vector<Vec3>> frames);

}  // namespace muslin
