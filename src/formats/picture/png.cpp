#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "formats/picture/codecs.hpp"
#include "image/upright.hpp"
#include "lab/drape/rig.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

// A picture's own resolution field cannot serve: cameras fill it with 72 dpi.
constexpr std::string_view scale_key = "Muslin scale";

[[noreturn]] void on_error(png_structp /*png*/, const char* message) {
  throw Error(fmt::format("damaged PNG: {}", message));
}

void on_warning(png_structp /*png*/, const char* /*message*/) {}

struct Reader {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct Writer {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning);
  png_infop info = png_create_info_struct(png);
  ~Writer() { png_destroy_write_struct(&png, &info); }
};

void take_bytes(png_structp png, png_bytep out, std::size_t size) {
  auto& left = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (size > left.size()) png_error(png, "the file ends early");
  std::memcpy(out, left.data(), size);
  left.remove_prefix(size);
}

void give_bytes(png_structp png, png_bytep bytes, std::size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + size);
}

/// Lays colours with opacity over black or white, whichever they stand out from.
void flatten(std::span<std::uint8_t> levels) {
  double lightness = 0;
  for (std::size_t i = 0; i < levels.size(); i += 4) {
    lightness += (levels[i + 1] - 127.5) * levels[i + 3];
  }
  const int backdrop = lightness > 0 ? 0 : 255;
  for (std::size_t i = 0; i < levels.size(); i += 4) {
    const int opacity = levels[i + 3];
    for (std::uint8_t& level : levels.subspan(i, 3)) {
      level = (level * opacity + backdrop * (255 - opacity)) / 255;
    }
  }
}

std::vector<std::uint8_t> rows_with_opacity(const Reader& reader) {
  png_set_expand(reader.png);
  png_set_add_alpha(reader.png, 0xffff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(reader.png);
  png_read_update_info(reader.png, reader.info);
  const std::size_t row_size = png_get_rowbytes(reader.png, reader.info);
  std::vector<std::uint8_t> rows(row_size * png_get_image_height(reader.png, reader.info));
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t row = 0; row < rows.size(); row += row_size) {
      png_read_row(reader.png, &rows[row], nullptr);
    }
  }
  png_read_end(reader.png, reader.info);
  return rows;
}

CameraNotes notes_of(const Reader& reader) {
  png_uint_32 size = 0;
  png_bytep exif = nullptr;
  png_get_eXIf_1(reader.png, reader.info, &size, &exif);
  return read_exif({reinterpret_cast<const char*>(exif), size});
}

std::optional<double> stated_scale(const Reader& reader) {
  png_textp texts = nullptr;
  const int text_count = png_get_text(reader.png, reader.info, &texts, nullptr);
  for (const png_text& text : std::span(texts, text_count)) {
    if (text.key != scale_key) continue;
    // Editors keep text when they resize a picture, so the scale holds only at its own width.
    const std::string suffix =
        fmt::format(" at {} px", png_get_image_width(reader.png, reader.info));
    const std::string_view note = text.text;
    if (note.ends_with(suffix)) {
      return parse_quantity(note.substr(0, note.size() - suffix.size()), quantities::scale);
    }
  }
  return std::nullopt;
}

}  // namespace

DecodedImage decode_png(std::string_view bytes) {
  const Reader reader;
  png_set_read_fn(reader.png, &bytes, take_bytes);
  png_read_info(reader.png, reader.info);
  ColourImage image = allocate_image(png_get_image_width(reader.png, reader.info),
                                     png_get_image_height(reader.png, reader.info));
  png_set_scale_16(reader.png);
  png_set_gray_to_rgb(reader.png);
  std::vector<std::uint8_t> levels = rows_with_opacity(reader);
  flatten(levels);
  for (int y = 0; y < image[0].height; ++y) set_row(image, y, &levels[4UL * image[0].width * y], 4);
  return {std::move(image), notes_of(reader), stated_scale(reader)};
}

Picture decode_png_levels(std::string_view bytes, float backdrop) {
  const Reader reader;
  png_set_read_fn(reader.png, &bytes, take_bytes);
  png_read_info(reader.png, reader.info);
  Picture picture = allocate_picture(png_get_image_width(reader.png, reader.info),
                                     png_get_image_height(reader.png, reader.info));
  png_set_expand_16(reader.png);
  png_set_gray_to_rgb(reader.png);
  const std::vector<std::uint8_t> rows = rows_with_opacity(reader);
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const auto level = [&](std::size_t channel) {
      return static_cast<float>(rows[8 * i + 2 * channel] << 8 | rows[8 * i + 2 * channel + 1]) /
             65535;
    };
    picture.pixels[i] = lerp(grey(backdrop), {level(0), level(1), level(2)}, level(3));
  }
  return upright(std::move(picture), notes_of(reader).orientation);
}

std::string encode_png(const Image& image, std::optional<double> scale) {
  const Writer writer;
  std::string bytes;
  png_set_write_fn(writer.png, &bytes, give_bytes, [](png_structp /*png*/) {});
  png_set_IHDR(writer.png, writer.info, image.width, image.height, 8, PNG_COLOR_TYPE_GRAY,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (scale) {
    std::string key(scale_key);
    std::string note = fmt::format("{} at {} px", format_quantity(*scale, "mm/px", 9), image.width);
    const png_text text{
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = key.data(), .text = note.data()};
    png_set_text(writer.png, writer.info, &text, 1);
  }
  png_write_info(writer.png, writer.info);
  for (int y = 0; y < image.height; ++y) png_write_row(writer.png, image.row(y));
  png_write_end(writer.png, nullptr);
  return bytes;
}

std::string encode_colour_png(std::span<const std::uint8_t> colours, int width, int height) {
  const Writer writer;
  std::string bytes;
  png_set_write_fn(writer.png, &bytes, give_bytes, [](png_structp /*png*/) {});
  png_set_IHDR(writer.png, writer.info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(writer.png, writer.info);
  for (int y = height - 1; y >= 0; --y) png_write_row(writer.png, &colours[3UL * width * y]);
  png_write_end(writer.png, nullptr);
  return bytes;
}

}  // namespace muslin
