#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "geometry/poly_mesh.hpp"
#include "geometry/skeleton.hpp"

namespace muslin {

bool is_gltf(const std::filesystem::path& path);

/// The triangles of a glTF or GLB file's scene at rest, node after node. Nodes, meshes and
/// materials are its groups. Its UVs are those at which its materials' textures are read.
PolyMesh read_gltf_mesh(const std::filesystem::path& path);

/// What moves those vertices, with the clips of those names; see play_clips().
Skeleton read_gltf_animation(const std::filesystem::path& path, std::span<const std::string> clips);

}  // namespace muslin
