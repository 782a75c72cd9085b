#include <fmt/core.h>
#include <libheif/heif.h>
#include <memory>
#include "base/binary.hpp"
#include "base/place.hpp"
#include "formats/picture/codecs.hpp"
#include "formats/picture/heif_boxes.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

void check(heif_error error) {
  if (error.code != heif_error_Ok) throw Error(fmt::format("unreadable HEIC: {}", error.message));
}

/// The library turns the picture upright, so EXIF's orientation must not be applied again.
CameraNotes notes_of(const heif_image_handle* handle) {
  heif_item_id item = 0;
  if (heif_image_handle_get_list_of_metadata_block_IDs(handle, "Exif", &item, 1) < 1) {
    return {};
  }
  std::string bytes(heif_image_handle_get_metadata_size(handle, item), '\0');
  if (bytes.size() < 4) return {};
  check(heif_image_handle_get_metadata(handle, item, bytes.data()));
  std::string_view left = bytes;
  const std::size_t start = take<std::uint32_t>(left, std::endian::big);  // An offset comes first.
  CameraNotes notes = read_exif(left.substr(std::min(start, left.size())));
  notes.orientation = 1;
  return notes;
}

}  // namespace

DecodedImage decode_heif(std::string_view file) {
  const std::string bytes =
      with_place("unreadable HEIC", [&] { return with_plain_references(std::string(file)); });
  const std::unique_ptr<heif_context, void (*)(heif_context*)> context(heif_context_alloc(),
                                                                       heif_context_free);
  check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(),
                                                   nullptr));
  heif_image_handle* handle = nullptr;
  check(heif_context_get_primary_image_handle(context.get(), &handle));
  const std::shared_ptr<heif_image_handle> handle_owner(handle, heif_image_handle_release);
  check_image_size(heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));
  heif_image* picture = nullptr;
  check(heif_decode_image(handle, &picture, heif_colorspace_RGB, heif_chroma_interleaved_RGB,
                          nullptr));
  const std::shared_ptr<heif_image> picture_owner(picture, heif_image_release);
  DecodedImage decoded{allocate_image(heif_image_get_width(picture, heif_channel_interleaved),
                                      heif_image_get_height(picture, heif_channel_interleaved)),
                       notes_of(handle)};
  int stride = 0;
  const std::uint8_t* rows =
      heif_image_get_plane_readonly(picture, heif_channel_interleaved, &stride);
  for (int y = 0; y < decoded.image[0].height; ++y) {
    set_row(decoded.image, y, rows + 1L * stride * y, 3);
  }
  return decoded;
}

}  // namespace muslin
