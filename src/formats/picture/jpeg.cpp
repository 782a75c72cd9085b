#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <memory>

#include "formats/picture/codecs.hpp"
#include "muslin/error.hpp"

// These need <cstdio>, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace muslin {
namespace {

[[noreturn]] void on_error(j_common_ptr state) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  state->err->format_message(state, message.data());
  throw Error(fmt::format("unreadable JPEG: {}", message.data()));
}

/// The library only warns of lost data, and paints what is missing grey.
void on_message(j_common_ptr state, int level) {
  const int code = state->err->msg_code;
  const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                        code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !harmless) on_error(state);
}

/// It starts after the header.
struct Decompressor : jpeg_decompress_struct {
  explicit Decompressor(std::string_view bytes) : jpeg_decompress_struct() {
    err = jpeg_std_error(&errors);
    errors.error_exit = on_error;
    errors.emit_message = on_message;
    jpeg_create_decompress(this);
    owner.reset(this);
    jpeg_mem_src(this, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(this, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(this, TRUE);
  }

  jpeg_error_mgr errors{};
  std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner{
      nullptr, jpeg_destroy_decompress};
};

CameraNotes notes_of(const Decompressor& state) {
  constexpr std::string_view header("Exif\0\0", 6);
  for (const auto* marker = state.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view bytes(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (bytes.starts_with(header)) return read_exif(bytes.substr(header.size()));
  }
  return {};
}

/// Adobe's programs store the white that each ink leaves, and others the ink.
void inks_to_light(std::span<JSAMPLE> levels, bool is_adobe) {
  const auto white = [&](std::size_t i) { return is_adobe ? levels[i] : 255 - levels[i]; };
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (i % 4 < 3) levels[i] = white(i) * white(i | 3) / 255;
  }
}

}  // namespace

DecodedImage decode_jpeg(std::string_view bytes) {
  Decompressor state(bytes);
  DecodedImage decoded{allocate_image(state.image_width, state.image_height), notes_of(state)};
  const bool has_inks = state.num_components == 4;
  state.out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
  jpeg_start_decompress(&state);
  std::vector<JSAMPLE> levels(1UL * state.output_components * state.output_width);
  for (int y = 0; y < decoded.image[0].height; ++y) {
    JSAMPROW row = levels.data();
    jpeg_read_scanlines(&state, &row, 1);
    if (has_inks) inks_to_light(levels, state.saw_Adobe_marker != 0);
    set_row(decoded.image, y, row, state.output_components);
  }
  return decoded;
}

}  // namespace muslin
