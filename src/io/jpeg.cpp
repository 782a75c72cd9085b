#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "io/codecs.hpp"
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

struct Decompressor : jpeg_decompress_struct {
  ~Decompressor() { jpeg_destroy_decompress(this); }
};

}  // namespace

DecodedImage decode_jpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  Decompressor state{};
  state.err = jpeg_std_error(&errors);
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  jpeg_create_decompress(&state);
  jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&state, TRUE);
  if (state.num_components == 4) throw Error("a CMYK JPEG; save it in RGB or grey");
  Image image = allocate_image(state.image_width, state.image_height);
  state.out_color_space = JCS_GRAYSCALE;
  jpeg_start_decompress(&state);
  for (int y = 0; y < image.height; ++y) {
    JSAMPROW row = image.row(y);
    jpeg_read_scanlines(&state, &row, 1);
  }
  return {.image = std::move(image)};
}

}  // namespace muslin
