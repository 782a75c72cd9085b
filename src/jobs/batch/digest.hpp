#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace muslin {

/// XXH3's 128 bits, in hexadecimal.
std::string digest_of_bytes(std::string_view bytes);

/// Of a file of any size.
std::string digest_of_file(const std::filesystem::path& path);

}  // namespace muslin
