#include "formats/files/file.hpp"
#include <fmt/core.h>
#include <array>
#include "base/encoding.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "formats/files/in_memory.hpp"
#include "formats/files/input_guard.hpp"

namespace muslin {

namespace fs = std::filesystem;

void for_each_block(const fs::path& path, const std::function<void(std::string_view)>& take) {
  const File file = open_file(path, "rb");
  std::array<char, 65536> block{};
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    take({block.data(), size});
  }
  if (std::ferror(file.get()) != 0) fail_to("read", path);
}

std::string read_bytes(const fs::path& path, const Limit& limit) {
  if (const auto given = find_in_memory<std::string>(path)) return *given;
  std::string bytes;
  const auto check = [&](std::uintmax_t size) {
    with_place(path, [&] { check_limit(static_cast<double>(size), limit); });
  };
  std::error_code unknown;
  if (const std::uintmax_t size = fs::file_size(path, unknown); !unknown) {
    check(size);
    bytes.reserve(size);
  }
  for_each_block(path, [&](std::string_view block) {
    check(bytes.size() + block.size());
    bytes += block;
  });
  return bytes;
}

std::string read_part(const fs::path& path, std::size_t offset, std::size_t size) {
  const File file = open_file(path, "rb");
  std::error_code unknown;
  const std::uintmax_t whole = fs::file_size(path, unknown);
  if (unknown) fail_to("read", path, unknown.value());
  if (offset > whole || size > whole - offset) throw Error(path.string() + ": the file ends early");
  std::string bytes(size, '\0');
  if (fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
      std::fread(bytes.data(), 1, size, file.get()) != size) {
    fail_to("read", path);
  }
  return bytes;
}

std::string read_text(const fs::path& path, const Limit& limit) {
  return as_text(read_bytes(path, limit));
}

std::string extension_of(const fs::path& path) { return to_lower(path.extension().string()); }

fs::path path_from(const fs::path& folder, const std::string& name) {
  std::error_code ignored;
  return folder / (fs::exists(folder / name, ignored) ? name : replace_all(name, "\\", "/"));
}

void fail_to(std::string_view action, const fs::path& path, int code) {
  throw Error(fmt::format("{}: cannot {}: {}", path.string(), action,
                          to_lower(std::generic_category().message(code))));
}

File open_file(const fs::path& path, const char* mode) {
  const bool reads = mode[0] == 'r';
  if (std::error_code ignored; reads && fs::is_character_file(path, ignored)) {
    throw Error(path.string() + ": cannot read: it is a device");
  }
  File file(std::fopen(path.c_str(), mode));
  if (!file) fail_to(reads ? "read" : "write", path);
  if (reads) InputGuard::note(path);
  return file;
}

}  // namespace muslin
