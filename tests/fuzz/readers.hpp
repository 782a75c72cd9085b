#pragma once

#include <filesystem>
#include <string_view>

namespace muslin {

/// Reads the bytes as a file of that kind in the folder, and uses what comes of them a little.
/// Returns whether any reader took them. Whatever is thrown is a bug.
bool try_reading(std::string_view reader, std::string_view bytes,
                 const std::filesystem::path& folder);

}  // namespace muslin
