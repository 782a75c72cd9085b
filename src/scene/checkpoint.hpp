#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "scene/diagnostics.hpp"

namespace muslin {

/// Format 2 has the fields of format 1, for meshes whose layers are not welded together.
inline constexpr std::int32_t checkpoint_format = 2;

struct Checkpoint {
  std::uint64_t inputs = 0;  ///< A fingerprint of all that the run depends on.
  State state;
  Diagnostics diagnostics;
  std::vector<std::vector<GasState>> gas;  ///< By frame and chamber.
  std::int32_t format = checkpoint_format;
};

/// Of the files' contents and some numbers.
std::uint64_t fingerprint(std::span<const std::filesystem::path> files,
                          std::span<const std::uint64_t> numbers);

void write_checkpoint(const std::filesystem::path& path, Checkpoint& checkpoint);

/// From what lies between the signature and the hash.
Checkpoint parse_checkpoint(std::string_view body);

/// Throws Error if the file is damaged.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace muslin
