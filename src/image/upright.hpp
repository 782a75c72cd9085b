#pragma once

#include <cstddef>

namespace muslin {

/// An Image or a Picture, turned as an EXIF orientation from 1 to 8 says.
template <typename Raster>
Raster upright(Raster stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposes = orientation > 4;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Raster result =
      transposes ? Raster(stored.height, stored.width) : Raster(stored.width, stored.height);
  auto pixel = result.pixels.begin();
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) {
      const int column = transposes ? y : x;
      const int row = transposes ? x : y;
      const std::size_t stored_row = flips_y ? stored.height - 1 - row : row;
      *pixel++ =
          stored.pixels[stored_row * stored.width + (flips_x ? stored.width - 1 - column : column)];
    }
  }
  return result;
}

}  // namespace muslin
