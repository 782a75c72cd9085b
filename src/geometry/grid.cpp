#include "geometry/grid.hpp"

#include <utility>

#include "base/math.hpp"

namespace muslin {

Mesh level_sheet(std::vector<Vec2> points, std::vector<Triangle> triangles) {
  Mesh mesh{.uvs = std::move(points), .triangles = std::move(triangles)};
  for (const Vec2 point : mesh.uvs) mesh.positions.push_back({point.x, 0, -point.y});
  return mesh;
}

void add_quad(std::vector<Triangle>& triangles, const std::array<int, 4>& corners,
              bool from_first_corner) {
  const int first = from_first_corner ? 0 : 1;
  triangles.push_back({corners[first], corners[first + 1], corners[first + 2]});
  triangles.push_back({corners[first], corners[first + 2], corners[(first + 3) % 4]});
}

Mesh grid_sheet(std::span<const double> us, std::span<const double> vs) {
  std::vector<Vec2> points;
  std::vector<Triangle> triangles;
  const int columns = count(us);
  for (int row = 0; row < count(vs); ++row) {
    for (int column = 0; column < columns; ++column) {
      const int here = count(points);
      points.push_back({us[column], vs[row]});
      if (row == 0 || column == 0) continue;
      add_quad(triangles, {here - columns - 1, here - columns, here, here - 1},
               (row + column) % 2 == 0);
    }
  }
  return level_sheet(std::move(points), std::move(triangles));
}

std::vector<double> evenly_spaced(double first, double last, int parts) {
  std::vector<double> values;
  for (int i = 0; i <= parts; ++i) values.push_back(std::lerp(first, last, 1.0 * i / parts));
  return values;
}

}  // namespace muslin
