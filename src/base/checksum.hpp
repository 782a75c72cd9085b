#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/binary.hpp"

namespace muslin {

/// FNV-1a. It goes on from the value of any bytes before these.
constexpr std::uint64_t checksum(std::string_view bytes, std::uint64_t value = 0xcbf29ce484222325) {
  for (const unsigned char byte : bytes) value = (value ^ byte) * 0x100000001b3;
  return value;
}

/// A line that names the kind of data, the data, and the checksum of both.
inline std::string sealed(std::string_view kind, std::string_view body) {
  std::string bytes = "Muslin " + std::string(kind) + '\n' + std::string(body);
  put(bytes, checksum(bytes));
  return bytes;
}

/// The body of what sealed() made. Throws Error if it is of another kind, or damaged.
inline std::string_view unsealed(const std::string& kind, std::string_view bytes) {
  const std::string line = "Muslin " + kind + '\n';
  if (!bytes.starts_with(line) || bytes.size() < line.size() + sizeof(std::uint64_t)) {
    throw Error("not a " + kind);
  }
  const std::string_view summed = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  std::string_view stated = bytes.substr(summed.size());
  if (take<std::uint64_t>(stated) != checksum(summed)) throw Error("the " + kind + " is damaged");
  return summed.substr(line.size());
}

}  // namespace muslin
