#pragma once

#include "base/math.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

struct MassProperties {
  Vec3 centre;
  Mat3 inertia{};  ///< About the centre, for each kilogram, m2.
};

/// Of an even solid within a closed mesh whose normals are outward; otherwise of an even shell.
MassProperties mass_properties(const Mesh& mesh);

}  // namespace muslin
