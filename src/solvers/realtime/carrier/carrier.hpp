#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/simplify.hpp"
#include "model/model.hpp"

namespace muslin {

/// A coarser cloth that moves in place of a very fine one. Particles that are much closer than a
/// fold is wide add little to the motion, but need far shorter steps.
struct Carrier {
  Model model;
  std::vector<int> sources;  ///< The fine vertex that each of its own is.
  std::vector<Tie> ties;     ///< By fine vertex.
};

/// Nothing, if no piece of the model has enough vertices to spare, or if its lengths at rest
/// are not the mesh's.
std::optional<Carrier> carrier_for(const Model& model, const std::vector<bool>& pinned);

}  // namespace muslin
