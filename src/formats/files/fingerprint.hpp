#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace muslin {

/// Of the files' contents and some numbers. Checkpoints hold it, so it must never change.
std::uint64_t fingerprint(std::span<const std::filesystem::path> files,
                          std::span<const std::uint64_t> numbers);

}  // namespace muslin
