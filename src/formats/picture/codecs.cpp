#include "formats/picture/codecs.hpp"
#include <fmt/core.h>
#include "base/limits.hpp"
#include "base/place.hpp"

namespace muslin {
namespace {

void check_pixels(std::size_t width, std::size_t height, const Limit& limit) {
  with_place(fmt::format("{} x {}", width, height),
             [&] { check_limit(static_cast<double>(width) * static_cast<double>(height), limit); });
  if (width == 0 || height == 0) throw Error("the picture has no pixels");
}

}  // namespace

void check_image_size(std::size_t width, std::size_t height) {
  check_pixels(width, height, limits::photo_pixels);
}

ColourImage allocate_image(std::size_t width, std::size_t height) {
  check_image_size(width, height);
  const Image blank(static_cast<int>(width), static_cast<int>(height));
  return {blank, blank, blank};
}

void set_row(ColourImage& image, int y, const std::uint8_t* pixels, int stride) {
  for (int channel = 0; channel < 3; ++channel) {
    std::uint8_t* row = image[channel].row(y);
    for (int x = 0; x < image[0].width; ++x) row[x] = pixels[stride * x + channel];
  }
}

Picture allocate_picture(std::size_t width, std::size_t height) {
  check_pixels(width, height, limits::picture_pixels);
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace muslin
