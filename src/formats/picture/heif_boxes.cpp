// Boxes as in ISO/IEC 14496-12, sections 4.2 and 8.11. Their numbers are big-endian.
#include "formats/picture/heif_boxes.hpp"
#include <cstdint>
#include <optional>
#include "base/binary.hpp"

namespace muslin {
namespace {

constexpr std::size_t box_header = 8;
constexpr std::size_t version_and_flags = 4;

struct HeifBox {
  std::string_view type;
  std::string_view content;
  std::string_view whole;
};

HeifBox take_box(std::string_view& bytes) {
  const std::string_view start = bytes;
  std::uint64_t size = take<std::uint32_t>(bytes, std::endian::big);
  take<std::uint32_t>(bytes);
  if (size == 1) size = take<std::uint64_t>(bytes, std::endian::big);
  if (size == 0) size = start.size();
  const std::size_t header = start.size() - bytes.size();
  if (size < header || size > start.size()) throw Error("the file ends early");
  bytes = start.substr(size);
  return {start.substr(4, 4), start.substr(header, size - header), start.substr(0, size)};
}

/// Of a kind that starts with a version and flags.
std::optional<HeifBox> find_box(std::string_view bytes, std::string_view type) {
  while (!bytes.empty()) {
    const HeifBox box = take_box(bytes);
    if (box.type == type && box.content.size() >= version_and_flags) return box;
  }
  return std::nullopt;
}

std::string box_of(std::string_view type, std::string_view content) {
  std::string bytes;
  put<std::uint32_t>(bytes, box_header + content.size(), std::endian::big);
  return bytes.append(type).append(content);
}

/// The number of an item has 16 bits in a box of version 0, and otherwise 32.
std::uint32_t take_item(std::string_view& bytes, const HeifBox& box) {
  return box.content[0] == 0 ? take<std::uint16_t>(bytes, std::endian::big)
                             : take<std::uint32_t>(bytes, std::endian::big);
}

/// What is kept of one reference: that of a picture to its tiles, or that of metadata to the main
/// picture.
std::string kept_of(const HeifBox& reference, const HeifBox& list, std::uint32_t primary) {
  if (reference.type == "dimg") return std::string(reference.whole);
  if (reference.type != "cdsc") return {};
  std::string_view left = reference.content;
  take_item(left, list);
  const std::size_t width = reference.content.size() - left.size();
  for (int targets = take<std::uint16_t>(left, std::endian::big); targets > 0; --targets) {
    const std::string_view target = left.substr(0, width);
    if (take_item(left, list) != primary) continue;
    std::string content(reference.content.substr(0, width));
    put<std::uint16_t>(content, 1, std::endian::big);
    return box_of("cdsc", content.append(target));
  }
  return {};
}

}  // namespace

std::string with_plain_references(std::string bytes) {
  const std::optional<HeifBox> meta = find_box(bytes, "meta");
  if (!meta) return bytes;
  const std::optional<HeifBox> primary_box =
      find_box(meta->content.substr(version_and_flags), "pitm");
  const std::optional<HeifBox> list = find_box(meta->content.substr(version_and_flags), "iref");
  if (!primary_box || !list) return bytes;
  std::string_view number = primary_box->content.substr(version_and_flags);
  const std::uint32_t primary = take_item(number, *primary_box);

  std::string kept(list->content.substr(0, version_and_flags));
  for (std::string_view left = list->content.substr(version_and_flags); !left.empty();) {
    kept += kept_of(take_box(left), *list, primary);
  }
  // An empty box fills the room. Dropping any one reference leaves enough for that.
  if (2 * box_header + kept.size() > list->whole.size()) return bytes;
  const std::string filling(list->whole.size() - 2 * box_header - kept.size(), '\0');
  return bytes.replace(list->whole.data() - bytes.data(), list->whole.size(),
                       box_of("iref", kept) + box_of("free", filling));
}

}  // namespace muslin
