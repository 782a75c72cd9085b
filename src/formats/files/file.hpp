#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include "base/limits.hpp"

namespace muslin {

std::string read_bytes(const std::filesystem::path& path, const Limit& limit = limits::file_bytes);

/// Passes on a file of any size, in parts.
void for_each_block(const std::filesystem::path& path,
                    const std::function<void(std::string_view)>& take);

/// Throws Error if the file does not reach that far.
std::string read_part(const std::filesystem::path& path, std::size_t offset, std::size_t size);

/// As UTF-8 with '\n' at the ends of lines. It may hold stray bytes: see check_utf8().
std::string read_text(const std::filesystem::path& path, const Limit& limit);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// A path as a file in that folder writes it. It may have the backslashes of Windows.
std::filesystem::path path_from(const std::filesystem::path& folder, const std::string& name);

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// With a mode of fopen().
File open_file(const std::filesystem::path& path, const char* mode);

/// Throws an Error with the cause that the code gives.
[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path,
                          int code = errno);

}  // namespace muslin
