#pragma once

#include <vector>

#include "physics/shell/cut.hpp"
#include "physics/shell/springs.hpp"

namespace muslin {

struct Elements {
  std::vector<ElementBatch> batches;
  std::vector<SpringBatch> springs;  ///< By batch, without their friction. None if all is linear.
};

/// The elements of a fabric that is at rest in the mesh's shape, in the triangles' order. Spare
/// lanes of the last batch repeat the last triangle, with no stiffness.
Elements elements_at_rest(const Mesh& mesh, const Cut& cut);

}  // namespace muslin
