#include "formats/files/fingerprint.hpp"

#include <string>
#include <string_view>

#include "base/checksum.hpp"
#include "formats/files/file.hpp"

namespace muslin {
namespace {

/// In parts, since a cache may be larger than the memory. A pipe counts as empty.
std::uint64_t hash_of_file(const std::filesystem::path& file) {
  std::uint64_t value = checksum("");
  if (std::error_code unknown; std::filesystem::is_regular_file(file, unknown)) {
    for_each_block(file, [&](std::string_view block) { value = checksum(block, value); });
  }
  return value;
}

}  // namespace

std::uint64_t fingerprint(std::span<const std::filesystem::path> files,
                          std::span<const std::uint64_t> numbers) {
  std::string bytes;
  for (const std::uint64_t number : numbers) put(bytes, number);
  for (const std::filesystem::path& file : files) put(bytes, hash_of_file(file));
  return checksum(bytes);
}

}  // namespace muslin
