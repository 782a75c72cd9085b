#include "geometry/editable_mesh.hpp"

#include <algorithm>

#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double least_kept_area = 0.6;  // Of the triangles around a collapsed vertex.

bool has(const auto& items, int item) { return std::ranges::find(items, item) != items.end(); }

Triangle with_corner(Triangle triangle, int old_corner, int new_corner) {
  std::ranges::replace(triangle, old_corner, new_corner);
  return triangle;
}

double quality_of(const std::array<Vec3, 3>& corners) {
  double squares = 0;
  for (int i = 0; i < 3; ++i) squares += square(norm(corners[next(i)] - corners[i]));
  return 4 * std::sqrt(3.0) * norm(area_vector(corners)) / squares;
}

/// The two normals must differ by less than 60 degrees.
bool turns_little(Vec3 before, Vec3 after) {
  return dot(before, after) > 0.5 * norm(before) * norm(after);
}

}  // namespace

EditableMesh::EditableMesh(const Mesh& mesh)
    : positions_(mesh.positions), triangles_(mesh.triangles), stars_(muslin::triangles_at(mesh)) {}

std::vector<int> EditableMesh::neighbours(int vertex) const {
  std::vector<int> found;
  found.reserve(stars_[vertex].size() + 1);
  for (const int index : stars_[vertex]) {
    for (const int corner : triangles_[index]) {
      if (corner != vertex && !has(found, corner)) found.push_back(corner);
    }
  }
  return found;
}

std::vector<int> EditableMesh::wings(int from, int to) const {
  std::vector<int> found;
  found.reserve(2);
  for (const int index : stars_[from]) {
    const auto [a, b, c] = triangles_[index];
    if (has(triangles_[index], to)) found.push_back(a + b + c - from - to);
  }
  return found;
}

Vec3 EditableMesh::area_with(int index, int old_corner, int new_corner) const {
  return area_vector(gather(positions_, with_corner(triangles_[index], old_corner, new_corner)));
}

/// The link condition (Dey et al. 1999), and no wing may lose its last triangle.
bool EditableMesh::keeps_topology(int from, int to) const {
  const std::vector<int> own_wings = wings(from, to);
  const std::vector<int> others = neighbours(to);
  return std::ranges::all_of(neighbours(from), [&](int vertex) {
    return has(own_wings, vertex) ? count(stars_[vertex]) > std::ranges::count(own_wings, vertex)
                                  : !has(others, vertex);
  });
}

double EditableMesh::quality_of_collapse(int from, int to) const {
  double worst = 1;
  double spare_area = 0;
  for (const int index : stars_[from]) {
    const Vec3 before = area_with(index, from, from);
    spare_area -= least_kept_area * norm(before);
    if (has(triangles_[index], to)) continue;
    const auto corners = gather(positions_, with_corner(triangles_[index], from, to));
    if (!turns_little(before, area_vector(corners))) return 0;
    spare_area += norm(area_vector(corners));
    worst = std::min(worst, quality_of(corners));
  }
  return spare_area > 0 && keeps_topology(from, to) ? worst : 0;
}

bool EditableMesh::can_merge(int from, int to) const {
  constexpr double least_quality = 0.02;
  const std::vector<int> own_wings = wings(from, to);
  const auto is_left_bare = [&](int wing) {
    return count(stars_[wing]) == std::ranges::count(own_wings, wing);
  };
  const auto is_crushed = [&](int index) {
    return !has(triangles_[index], to) &&
           quality_of(gather(positions_, with_corner(triangles_[index], from, to))) < least_quality;
  };
  return stars_[from].size() + stars_[to].size() > 2 * own_wings.size() &&
         std::ranges::none_of(own_wings, is_left_bare) &&
         std::ranges::none_of(stars_[from], is_crushed);
}

void EditableMesh::replace(int index, int old_corner, int new_corner) {
  triangles_[index] = with_corner(triangles_[index], old_corner, new_corner);
  std::erase(stars_[old_corner], index);
  stars_[new_corner].push_back(index);
}

void EditableMesh::collapse(int from, int to) {
  while (!stars_[from].empty()) {
    const int index = stars_[from].back();
    if (has(triangles_[index], to)) {
      for (const int corner : triangles_[index]) std::erase(stars_[corner], index);
    } else {
      replace(index, from, to);
    }
  }
}

bool EditableMesh::flip_if_better(int from, int to) {
  const std::vector<int> tips = wings(from, to);
  if (tips.size() != 2 || tips[0] == tips[1]) return false;
  double cotangents = 0;
  for (const int tip : tips) {
    const Vec3 a = positions_[from] - positions_[tip];
    const Vec3 b = positions_[to] - positions_[tip];
    cotangents += dot(a, b) / norm(cross(a, b));
  }
  constexpr double tie = 1e-3;  // A grid's diagonals stay.
  if (cotangents > -tie || !wings(tips[0], tips[1]).empty()) return false;

  const auto triangle_with = [&](int tip) {
    return *std::ranges::find_if(stars_[from], [&](int index) {
      return has(triangles_[index], to) && has(triangles_[index], tip);
    });
  };
  const int first = triangle_with(tips[0]);
  const int second = triangle_with(tips[1]);
  if (!turns_little(area_with(first, to, to), area_with(first, to, tips[1])) ||
      !turns_little(area_with(second, to, to), area_with(second, from, tips[0]))) {
    return false;
  }
  replace(first, to, tips[1]);
  replace(second, from, tips[0]);
  return true;
}

std::vector<int> EditableMesh::triangles_left() const {
  std::vector<int> left;
  for (int index = 0; index < count(triangles_); ++index) {
    if (has(stars_[triangles_[index][0]], index)) left.push_back(index);
  }
  return left;
}

}  // namespace muslin
