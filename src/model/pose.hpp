#pragma once

#include <array>
#include <vector>

#include "base/math.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// The shape of a shell. A director is the smooth surface's unit normal at a vertex.
struct Pose {
  std::vector<Vec3> positions;
  std::vector<Vec3> directors;
};

/// A mesh as it lies, with each director among the normals of its triangles.
Pose pose_of(const Mesh& mesh);

}  // namespace muslin
