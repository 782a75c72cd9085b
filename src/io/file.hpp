#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include "core/limits.hpp"

namespace muslin {

std::string read_bytes(const std::filesystem::path& path, const Limit& limit = limits::file_bytes);

/// Throws Error if the file does not reach that far.
std::string read_part(const std::filesystem::path& path, std::size_t offset, std::size_t size);

/// As UTF-8 with '\n' at the ends of lines, whatever the file has.
std::string read_text(const std::filesystem::path& path, const Limit& limit);

/// The same for a file of any size, which is streamed if it is plain. A '\r' may precede a '\n'.
std::unique_ptr<std::istream> open_text(const std::filesystem::path& path);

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
