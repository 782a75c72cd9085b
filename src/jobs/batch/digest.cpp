#include "jobs/batch/digest.hpp"
#include <fmt/core.h>
#include <xxhash.h>
#include "formats/files/file.hpp"

namespace muslin {

std::string digest_of_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_of_file(const std::filesystem::path& path) {
  std::string digests;
  for_each_block(path, [&](std::string_view block) { digests += digest_of_bytes(block); });
  return digest_of_bytes(digests);
}

}  // namespace muslin
