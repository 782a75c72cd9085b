#include <zlib.h>
#include <cmath>
#include "base/binary.hpp"
#include "formats/picture/picture_file.hpp"

namespace muslin {
namespace {

std::string big_endian(std::initializer_list<std::uint32_t> words) {
  std::string bytes;
  for (const std::uint32_t word : words) put(bytes, word, std::endian::big);
  return bytes;
}

/// From its name and its content.
std::string png_chunk(const std::string& body) {
  const auto size = static_cast<std::uint32_t>(body.size());
  const auto sum =
      static_cast<std::uint32_t>(crc32(0, reinterpret_cast<const Bytef*>(body.data()), size));
  return big_endian({size - 4}) + body + big_endian({sum});
}

}  // namespace

std::string encode_apng(std::span<const std::string> frames, double fps) {
  constexpr std::size_t head = 33;  // The signature and the header, which has the size at 16.
  std::string bytes =
      frames[0].substr(0, head) +
      png_chunk("acTL" + big_endian({static_cast<std::uint32_t>(frames.size()), 0}));
  const auto delay = static_cast<std::uint32_t>(std::lround(6000 / fps) << 16 | 6000);
  std::uint32_t sequence = 0;
  for (const std::string& frame : frames) {
    bytes += png_chunk("fcTL" + big_endian({sequence++}) + frame.substr(16, 8) +
                       big_endian({0, 0, delay}) + std::string(2, '\0'));
    for (std::string_view left = std::string_view(frame).substr(head); !left.empty();) {
      const std::size_t size = take<std::uint32_t>(left, std::endian::big);
      if (left.starts_with("IDAT")) {
        bytes += png_chunk((&frame == frames.data() ? "IDAT" : "fdAT" + big_endian({sequence++})) +
                           std::string(left.substr(4, size)));
      }
      left.remove_prefix(size + 8);
    }
  }
  return bytes + png_chunk("IEND");
}

}  // namespace muslin
