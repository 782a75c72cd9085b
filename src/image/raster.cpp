#include "image/raster.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// Blackens the pixels whose centres lie in the triangle.
void fill(std::array<Vec2, 3> corners, Image& image) {
  std::ranges::sort(corners, {}, &Vec2::y);
  const auto [top, middle, bottom] = corners;
  const auto first_pixel = [](double from, int limit) {
    return static_cast<int>(std::clamp(std::ceil(from - 0.5), 0.0, 1.0 * limit));
  };
  const auto x_on = [](Vec2 a, Vec2 b, double y) {
    return a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
  };
  for (int row = first_pixel(top.y, image.height); row < first_pixel(bottom.y, image.height);
       ++row) {
    const double y = row + 0.5;
    const double one_side = x_on(top, bottom, y);
    const double other_side = y < middle.y ? x_on(top, middle, y) : x_on(middle, bottom, y);
    std::fill(image.row(row) + first_pixel(std::min(one_side, other_side), image.width),
              image.row(row) + first_pixel(std::max(one_side, other_side), image.width), 0);
  }
}

}  // namespace

Image draw_silhouette(std::span<const Vec2> points, std::span<const Triangle> triangles, int size) {
  constexpr int samples = 3;  // Along each side of a pixel.
  Image image(samples * size, samples * size, 255);
  for (const auto [a, b, c] : triangles) {
    fill({samples * points[a], samples * points[b], samples * points[c]}, image);
  }
  return shrunk(image, samples);
}

}  // namespace muslin
