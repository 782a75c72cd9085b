#pragma once

#include <filesystem>

#include "jobs/import/imported.hpp"

namespace muslin {

// The Unified 3D Material format, version 1.1 (github.com/vizoogmbh/u3m).

/// From a material file, its physics file alone, or a .u3ma archive of both.
Imported read_u3m(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// A .json path gets the physics alone: Browzwear's linear values, and Muslin's whole fabric. A
/// .u3m path gets a material without visuals, with the physics beside it. Returns the files.
std::vector<std::filesystem::path> write_u3m(const std::filesystem::path& path,
                                             const Fabric& fabric);

}  // namespace muslin
