#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/picture/exif.hpp"
#include "image/colour_image.hpp"
#include "image/picture.hpp"

namespace muslin {

struct DecodedImage {
  ColourImage image;
  CameraNotes notes;
  std::optional<double> scale;  ///< m/px, if Muslin wrote the file.
};

// These throw Error for a damaged or truncated file.

DecodedImage decode_png(std::string_view bytes);
DecodedImage decode_jpeg(std::string_view bytes);
DecodedImage decode_tiff(std::string_view bytes);
DecodedImage decode_heif(std::string_view file);

/// Stores a row of pixels that are `stride` bytes apart, with red, green and blue first.
void set_row(ColourImage& image, int y, const std::uint8_t* pixels, int stride);

// Levels from 0 to 1 as they are stored, without decoding sRGB. `backdrop` is seen through a PNG.
// The picture is turned upright.
Picture decode_png_levels(std::string_view bytes, float backdrop);

std::string encode_png(const Image& image, std::optional<double> scale = std::nullopt);

/// Red, green and blue, row after row from the bottom, as OpenGL gives them.
std::string encode_colour_png(std::span<const std::uint8_t> colours, int width, int height);

/// Throws Error if the size that a file states is beyond any camera.
void check_image_size(std::size_t width, std::size_t height);

/// A blank image, after that check.
ColourImage allocate_image(std::size_t width, std::size_t height);

Picture allocate_picture(std::size_t width, std::size_t height);

}  // namespace muslin
