#include "image/colour_image.hpp"
#include "base/math.hpp"
#include "image/field.hpp"

namespace muslin {

Image luma(const ColourImage& image) {
  const auto& [red, green, blue] = image;
  Image result(red.width, red.height);
  for (std::size_t i = 0; i < result.pixels.size(); ++i) {  // The weights of ITU-R BT.601.
    result.pixels[i] =
        (77 * red.pixels[i] + 150 * green.pixels[i] + 29 * blue.pixels[i] + 128) >> 8;
  }
  return result;
}

Picture shrunk(const ColourImage& image, int factor) {
  const ColourImage small{shrunk(image[0], factor), shrunk(image[1], factor),
                          shrunk(image[2], factor)};
  Picture picture(small[0].width, small[0].height);
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    const auto level = [&](int channel) {
      return static_cast<float>(small[channel].pixels[i]) / 255;
    };
    picture.pixels[i] = {level(0), level(1), level(2)};
  }
  return picture;
}

double level_at(const Image& image, Vec2 point) {
  return bilinear(image.width, image.height, point,
                  [&](int x, int y) -> double { return image.row(y)[x]; });
}

}  // namespace muslin
