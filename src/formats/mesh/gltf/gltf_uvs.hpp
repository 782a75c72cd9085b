#pragma once

#include "formats/mesh/gltf/gltf_data.hpp"

namespace muslin {

/// Of a primitive with that many vertices, with V upward; empty if it has none. They are the set
/// that its material's texture uses, after KHR_texture_transform.
std::vector<Vec2> read_uvs(GltfData& data, const tinygltf::Primitive& primitive,
                           std::size_t vertices);

}  // namespace muslin
