#pragma once

#include <tiny_gltf.h>

namespace muslin {

inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";
inline constexpr const char* meshopt_extension = "EXT_meshopt_compression";

/// Gives each compressed buffer view and primitive plain buffers. Throws Error if one is damaged.
void decompress(tinygltf::Model& model);

}  // namespace muslin
