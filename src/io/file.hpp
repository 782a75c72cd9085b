#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace muslin {

std::string read_bytes(const std::filesystem::path& path);

/// As UTF-8 with '\n' at the ends of lines, from UTF-8, UTF-16 or Latin-1 with any line ends.
std::string read_text(const std::filesystem::path& path);

/// Writes a temporary file beside the path, then renames it.
void write_bytes(const std::filesystem::path& path, std::string_view bytes);

/// Throws the Error now that write_bytes() would throw after a long computation.
void check_writable(const std::filesystem::path& path);

}  // namespace muslin
