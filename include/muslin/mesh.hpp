#pragma once

#include <array>
#include <vector>

#include "muslin/vector.hpp"

namespace muslin {

/// Vertex indices, anticlockwise as seen from the face of the cloth.
using Triangle = std::array<int, 3>;

struct Mesh {
  std::vector<Vec3> positions;  ///< m
  std::vector<Vec2> uvs;        ///< One per vertex, or none. Weft runs along U, warp along V.
  std::vector<Triangle> triangles;
};

}  // namespace muslin
