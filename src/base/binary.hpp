#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "muslin/error.hpp"

namespace muslin {

template <typename Value>
void put(std::string& bytes, Value value, std::endian order = std::endian::little) {
  auto raw = std::bit_cast<std::array<char, sizeof(Value)>>(value);
  if (order != std::endian::native) std::ranges::reverse(raw);
  bytes.append(raw.data(), raw.size());
}

/// Takes a value from the front of the bytes.
template <typename Value>
Value take(std::string_view& bytes, std::endian order = std::endian::little) {
  if (bytes.size() < sizeof(Value)) throw Error("the file ends early");
  std::array<char, sizeof(Value)> raw{};
  std::memcpy(raw.data(), bytes.data(), raw.size());
  bytes.remove_prefix(raw.size());
  if (order != std::endian::native) std::ranges::reverse(raw);
  return std::bit_cast<Value>(raw);
}

}  // namespace muslin
