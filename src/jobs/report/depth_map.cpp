#include "jobs/report/depth_map.hpp"

#include <algorithm>

#include "geometry/box.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

DepthMap::DepthMap(const Mesh& mesh, const Viewpoint& viewpoint, int size)
    : size_(size), pixels_(static_cast<std::size_t>(size) * size) {
  std::vector<double> heights;
  for (const Vec3 point : mesh.positions) {
    const auto [x, y, z] = viewpoint.project(point);
    places_.push_back({size * x, size * y});
    heights.push_back(z);
  }
  const auto first_pixel = [&](double from) {
    return static_cast<int>(std::clamp(std::ceil(from - 0.5), 0.0, 1.0 * size));
  };
  for (int index = 0; index < count(mesh.triangles); ++index) {
    const Triangle& triangle = mesh.triangles[index];
    const Box2 box = bounds(gather(places_, triangle));
    const int first_x = first_pixel(box.low.x);
    const int end_x = first_pixel(box.high.x);
    const int end_y = first_pixel(box.high.y);
    for (int y = first_pixel(box.low.y); y < end_y; ++y) {
      for (int x = first_x; x < end_x; ++x) {
        const std::array<double, 3> own = weights(triangle, x, y);
        if (!std::ranges::all_of(own, [](double weight) { return weight >= 0; })) continue;
        const auto z = static_cast<float>(blend(gather(heights, triangle), own));
        Pixel& pixel = pixels_[y * size + x];
        if (z > pixel.z && z <= viewpoint.nearest) pixel = {index, z};
      }
    }
  }
}

DepthMap::Pixel DepthMap::at(int x, int y) const {
  return pixels_[std::clamp(y, 0, size_ - 1) * size_ + std::clamp(x, 0, size_ - 1)];
}

std::array<double, 3> DepthMap::weights(const Triangle& triangle, int x, int y) const {
  return barycentric(gather(places_, triangle), {x + 0.5, y + 0.5});
}

}  // namespace muslin
