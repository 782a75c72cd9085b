#pragma once

#include <filesystem>
#include <map>
#include <vector>
#include "formats/files/output.hpp"

namespace muslin {

// In the name of a pattern, the last run of # stands for a number.

inline bool is_numbered(const std::filesystem::path& pattern) {
  return pattern.filename().string().find('#') != std::string::npos;
}

/// With # for the "<UDIM>" of a texture's tiles.
std::filesystem::path tile_pattern(const std::filesystem::path& path);

std::map<double, std::filesystem::path> files_by_number(const std::filesystem::path& pattern);

/// In order. Throws Error if there is none, or a number is left out.
std::vector<std::filesystem::path> numbered_files(const std::filesystem::path& pattern);

/// A name without # gets "_####" before its extension.
std::filesystem::path numbered_path(const std::filesystem::path& pattern, int number);

/// As check_writable(), for the files from one number to another.
void check_numbered_writable(const std::filesystem::path& pattern, int first, int last);

}  // namespace muslin
