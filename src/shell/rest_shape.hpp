#pragma once

#include <vector>

#include "shell/cut.hpp"
#include "shell/element.hpp"

namespace muslin {

/// The elements of a fabric that is at rest in the mesh's shape, in the triangles' order. Spare
/// lanes of the last batch repeat the last triangle, with no stiffness.
std::vector<ElementBatch> elements_at_rest(const Mesh& mesh, const Cut& cut);

}  // namespace muslin
