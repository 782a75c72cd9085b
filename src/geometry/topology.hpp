#pragma once

#include <array>
#include <vector>

#include "muslin/mesh.hpp"

namespace muslin {

/// For each vertex, the lowest vertex of its connected piece.
std::vector<int> pieces_of(const Mesh& mesh);

/// Winds each piece one way: with its normals outward, if it encloses a volume.
void orient_outward(Mesh& mesh);

/// Whether each triangle is the first to use each of its corners, and each of its edges. So a loop
/// over triangles can meet every vertex and edge once.
struct FirstUses {
  std::array<bool, 3> corners{};
  std::array<bool, 3> edges{};
};
std::vector<FirstUses> first_uses(const Mesh& mesh);

/// The triangles that use each vertex.
std::vector<std::vector<int>> triangles_at(const Mesh& mesh);

/// The vertices that share an edge with each.
std::vector<std::vector<int>> neighbours_of(const Mesh& mesh);

}  // namespace muslin
