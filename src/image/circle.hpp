#pragma once

#include <optional>
#include <span>
#include "image/image.hpp"
#include "muslin/vector.hpp"

namespace muslin {

struct Circle {
  Vec2 centre;
  double radius = 0;
};

/// A dark disc that shows through a shape, in pixels.
std::optional<Circle> disc_within(const Image& image, std::span<const Vec2> outline);

}  // namespace muslin
