#pragma once

#include <tiny_gltf.h>
#include <filesystem>
#include <string>

namespace muslin {

/// The tables and buffers of a glTF or GLB file in that folder, still compressed. Throws Error if
/// it is damaged, or requires an extension that Muslin does not read.
tinygltf::Model load_gltf(std::string bytes, const std::filesystem::path& folder);

}  // namespace muslin
