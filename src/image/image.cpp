#include "image/image.hpp"

#include <algorithm>
#include <numeric>

namespace muslin {

Image shrunk(const Image& image, int factor) {
  Image result(image.width / factor, image.height / factor);
  const int area = factor * factor;
  std::vector<int> columns(image.width);
  for (int y = 0; y < result.height; ++y) {
    std::ranges::fill(columns, 0);
    for (int line = y * factor; line < (y + 1) * factor; ++line) {
      std::transform(columns.begin(), columns.end(), image.row(line), columns.begin(), std::plus());
    }
    auto block = columns.begin();
    for (int x = 0; x < result.width; ++x, block += factor) {
      result.row(y)[x] = std::accumulate(block, block + factor, area / 2) / area;
    }
  }
  return result;
}

int shrink_factor(const Image& image, int longest_side) {
  const auto [shorter, longer] = std::minmax(image.width, image.height);
  return std::min(shorter, (longer + longest_side - 1) / longest_side);
}

Image smoothed(const Image& image) {
  Image result(image.width, image.height);
  std::vector<int> columns(image.width + 2);
  for (int y = 0; y < image.height; ++y) {
    const std::uint8_t* above = image.row(std::max(y - 1, 0));
    const std::uint8_t* here = image.row(y);
    const std::uint8_t* below = image.row(std::min(y + 1, image.height - 1));
    for (int x = 0; x < image.width; ++x) columns[x + 1] = above[x] + 2 * here[x] + below[x];
    columns.front() = columns[1];
    columns.back() = columns[image.width];
    std::uint8_t* out = result.row(y);
    for (int x = 0; x < image.width; ++x) {
      out[x] = (columns[x] + 2 * columns[x + 1] + columns[x + 2] + 8) / 16;
    }
  }
  return result;
}

Image inverted(Image image) {
  for (std::uint8_t& level : image.pixels) level = 255 - level;
  return image;
}

}  // namespace muslin
