#pragma once

#include <vector>
#include "muslin/mesh.hpp"

namespace muslin {

// Twins are vertices that lie at one place. Those on the borders of panels make a seam. Others
// belong to layers, one upon the other.

/// For each vertex, the first that lies within a millionth of the mesh's size of it.
std::vector<int> first_twins(const Mesh& mesh);

/// For each vertex, the first twin to which it is sewn. Every triangle must have an area.
///
/// Panels that lie upon each other stay apart, unless they face opposite ways: then their common
/// border is a seam, as on a flat pillowcase.
std::vector<int> sewn_twins(const Mesh& mesh, const std::vector<int>& twins);

/// The shift of each vertex that leaves a distance of 1 between it and the next of its twins. Of
/// layers that coincide, the first goes to the side that it faces.
std::vector<Vec3> layer_shifts(const Mesh& mesh);

}  // namespace muslin
