#pragma once

#include <filesystem>
#include <string_view>

#include "geometry/poly_mesh.hpp"

namespace muslin {

/// OBJ, glTF, GLB, PLY or STL, by the extension, in the file's own units.
PolyMesh read_mesh(const std::filesystem::path& path);

// Text or binary.
PolyMesh parse_ply(std::string bytes);
PolyMesh parse_stl(std::string bytes);

}  // namespace muslin
