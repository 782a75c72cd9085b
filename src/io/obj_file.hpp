#pragma once

#include <string>

#include "muslin/mesh.hpp"

namespace muslin {

/// Wavefront OBJ, in metres.
std::string obj_text(const Mesh& mesh);

}  // namespace muslin
