#pragma once

#include <string>

/// What the writers of meshes and of curves share.
namespace muslin::glb {

// Codes of glTF 2.0.
inline constexpr int unsigned_short = 5123;
inline constexpr int unsigned_int = 5125;
inline constexpr int float_type = 5126;
inline constexpr int lines_mode = 1;

/// All of a file before the bytes of its buffer.
std::string head(std::string json, std::size_t buffer_size);

}  // namespace muslin::glb
