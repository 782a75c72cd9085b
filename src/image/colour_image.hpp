#pragma once

#include <array>
#include "image/image.hpp"
#include "image/picture.hpp"

namespace muslin {

/// A photo's levels as they are stored: red, green and blue.
using ColourImage = std::array<Image, 3>;

Image luma(const ColourImage& image);

/// Levels from 0 to 1, averaged over squares of `factor` pixels a side.
Picture shrunk(const ColourImage& image, int factor);

/// Bilinear, and level beyond the frame.
double level_at(const Image& image, Vec2 point);

}  // namespace muslin
