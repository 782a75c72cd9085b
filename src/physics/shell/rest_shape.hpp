#pragma once

#include <vector>

#include "model/model.hpp"
#include "physics/shell/springs.hpp"

namespace muslin {

struct Elements {
  std::vector<ElementBatch> batches;
  std::vector<SpringBatch> springs;  ///< By batch, without their friction. None if all is linear.
};

/// In the triangles' order. Spare lanes of the last batch repeat the last triangle, with no
/// stiffness.
Elements elements_at_rest(const Model& model);

}  // namespace muslin
