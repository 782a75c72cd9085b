#pragma once

#include <cstdint>
#include <vector>

namespace muslin {

/// Grey levels, row after row from the top. Pixel (x, y) covers the square from there to
/// (x + 1, y + 1).
struct Image {
  Image() = default;
  Image(int columns, int rows, std::uint8_t level = 0)
      : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows, level) {}

  [[nodiscard]] std::uint8_t* row(int y) { return &pixels[static_cast<std::size_t>(y) * width]; }
  [[nodiscard]] const std::uint8_t* row(int y) const {
    return &pixels[static_cast<std::size_t>(y) * width];
  }

  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;
};

/// Averages squares of `factor` pixels a side. Rows and columns left over are dropped.
Image shrunk(const Image& image, int factor);

/// The least factor for shrunk() that brings the longer side within a size.
int shrink_factor(const Image& image, int longest_side);

/// Blurs by about a pixel.
Image smoothed(const Image& image);

Image inverted(Image image);

}  // namespace muslin
