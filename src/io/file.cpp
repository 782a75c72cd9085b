#include "io/file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "core/text.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void fail(const fs::path& path, std::string_view action, int code) {
  throw Error(fmt::format("{}: cannot {}: {}", path.string(), action,
                          to_lower(std::generic_category().message(code))));
}

/// Follows links, so that a write replaces their target.
fs::path destination(const fs::path& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : resolved;
}

/// A pipe or a device, which cannot be replaced by renaming.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

}  // namespace

std::string read_bytes(const fs::path& path) {
  constexpr std::size_t largest = std::size_t{1} << 31;
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail(path, "read", errno);
  std::string bytes;
  std::array<char, 65536> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    if (bytes.size() >= largest) fail(path, "read", EFBIG);
    bytes.append(block.data(), size);
  }
  if (std::ferror(file.get()) != 0) fail(path, "read", errno);
  return bytes;
}

std::string read_text(const fs::path& path) {
  const std::string text = as_utf8(read_bytes(path));
  if (text.find('\0') != std::string::npos) {
    throw Error(fmt::format("{}: not a text file", path.string()));
  }
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  const fs::path target = destination(path);
  std::error_code ignored;
  if (fs::is_directory(target, ignored)) fail(path, "write", EISDIR);
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0) fail(path, "write", errno);
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) fail(path, "write", errno);
}

void write_bytes(const fs::path& path, std::string_view bytes) {
  check_writable(path);
  const auto put = [&](const File& file) {
    return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
           std::fflush(file.get()) == 0;
  };
  if (is_stream(path)) {
    if (!put(File(std::fopen(path.c_str(), "wb")))) fail(path, "write", errno);
    return;
  }
  const fs::path target = destination(path);
  const fs::path temporary = fmt::format("{}.{}.tmp", target.string(), getpid());
  const File file(std::fopen(temporary.c_str(), "wb"));
  std::error_code ignored;
  if (const auto old = fs::status(target, ignored); fs::exists(old)) {
    fs::permissions(temporary, old.permissions(), ignored);
  }
  if (!put(file) || fsync(fileno(file.get())) != 0 ||
      std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int code = errno;
    fs::remove(temporary, ignored);
    fail(path, "write", code);
  }
}

}  // namespace muslin
