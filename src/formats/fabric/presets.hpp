#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "base/embedded_file.hpp"
#include "muslin/fabric.hpp"

namespace muslin {

/// The files of the folder presets/.
std::span<const EmbeddedFile> presets();

/// Whether a name can only mean a preset: it has no folder or extension, and there is no file at
/// the path that it would stand for.
bool is_preset_name(const std::filesystem::path& path, std::string_view name);

/// Throws Error if there is none of that name, in any letter case.
Fabric preset_fabric(std::string_view name);

}  // namespace muslin
