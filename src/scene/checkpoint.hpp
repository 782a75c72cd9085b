#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "cloth/world.hpp"

namespace muslin {

/// What went wrong in the frames so far.
struct Troubles {
  int rough_steps = 0;
  int tangled_frames = 0;
  int first_tangled_frame = 0;
  int last_tangled_frame = 0;
  Vec3 first_tangle;
};

struct Checkpoint {
  std::uint64_t inputs = 0;  ///< A fingerprint of all that the run depends on.
  State state;
  Troubles troubles;
  std::vector<std::vector<GasState>> gas;  ///< By frame and chamber.
};

/// Of the files' contents and some numbers.
std::uint64_t fingerprint(std::span<const std::filesystem::path> files,
                          std::span<const std::uint64_t> numbers);

void write_checkpoint(const std::filesystem::path& path, Checkpoint& checkpoint);

/// From what lies between the signature and the hash.
Checkpoint parse_checkpoint(std::string_view body);

/// Throws Error if the file is damaged, or belongs to other inputs.
Checkpoint read_checkpoint(const std::filesystem::path& path, std::uint64_t inputs);

}  // namespace muslin
