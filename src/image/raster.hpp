#pragma once

#include <span>

#include "image/image.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// The union of triangles, black on a white square, with smooth edges. Points are in pixels.
Image draw_silhouette(std::span<const Vec2> points, std::span<const Triangle> triangles, int size);

}  // namespace muslin
