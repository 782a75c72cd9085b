#include "geometry/locator.hpp"

#include "geometry/triangle.hpp"

namespace muslin {

UvLocator::UvLocator(const Mesh& mesh)
    : mesh_(mesh),
      box_(bounds(mesh.uvs)),
      cells_per_side_(1 + static_cast<int>(std::sqrt(mesh.triangles.size()))),
      cells_(static_cast<std::size_t>(cells_per_side_) * cells_per_side_) {
  for (int triangle = 0; triangle < count(mesh.triangles); ++triangle) {
    const Box2 box = bounds(gather(mesh.uvs, mesh.triangles[triangle]));
    const auto [left, bottom] = cell_of(box.low);
    const auto [right, top] = cell_of(box.high);
    for (int y = bottom; y <= top; ++y) {
      for (int x = left; x <= right; ++x) cells_[y * cells_per_side_ + x].push_back(triangle);
    }
  }
}

std::array<int, 2> UvLocator::cell_of(Vec2 point) const {
  const auto along = [&](double value, double low, double high) {
    const double cell = (value - low) / (high - low) * cells_per_side_;
    return static_cast<int>(std::clamp(cell, 0.0, cells_per_side_ - 1.0));
  };
  return {along(point.x, box_.low.x, box_.high.x), along(point.y, box_.low.y, box_.high.y)};
}

UvLocator::Place UvLocator::locate(Vec2 point) const {
  Place best;
  const auto consider = [&](int triangle) {
    const auto weights = barycentric(gather(mesh_.uvs, mesh_.triangles[triangle]), point);
    if (best.triangle < 0 || std::ranges::min(weights) > std::ranges::min(best.weights)) {
      best = {.triangle = triangle, .weights = weights};
    }
  };
  const auto [x, y] = cell_of(point);
  for (const int triangle : cells_[y * cells_per_side_ + x]) consider(triangle);
  if (best.triangle < 0) {
    for (int triangle = 0; triangle < count(mesh_.triangles); ++triangle) consider(triangle);
  }
  return best;
}

}  // namespace muslin
