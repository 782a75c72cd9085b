#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "fabric/values.hpp"

namespace muslin {

/// `file` is for messages, and names a fabric that has no name.
Fabric parse_fabric(std::string_view text, const std::string& file);

/// `name` is a path from the folder, or else a preset's name.
Fabric read_fabric_from(const std::filesystem::path& folder, const std::string& name);

/// The lines of `heading` and each value's source become comments.
std::string fabric_text(const Fabric& fabric, std::string_view heading = "",
                        const Sources& sources = {});

}  // namespace muslin
