#include "solvers/accurate/fine_surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// m. A dent reaches one edge beyond its pinch, and cloth that sinks in farther away would be seen.
constexpr double longest_edge = 0.02;

/// On a collider as large as a hill, edges stay so long that it gets about this many more points.
constexpr double most_points = 20'000;

/// Bisects each triangle's longest edge until none exceeds a limit. Neighbours then split their
/// common edge alike.
class Bisector {
 public:
  Bisector(Mesh& mesh, std::vector<ContactMaterial>& materials)
      : mesh_(mesh), materials_(materials) {
    double area = 0;
    for (const Triangle& own : mesh.triangles) {
      area += norm(area_vector(gather(mesh.positions, own)));
    }
    limit_ = std::max(longest_edge, 2 * std::sqrt(area / most_points));
    for (const Triangle& triangle : std::exchange(mesh.triangles, {})) add(triangle);
  }

  std::vector<std::array<int, 2>> parents;  // By new point.

 private:
  void add(const Triangle& triangle) {
    const auto length = [&](int i) {
      return norm(mesh_.positions[triangle[next(i)]] - mesh_.positions[triangle[previous(i)]]);
    };
    const int tip = std::ranges::max(std::array{0, 1, 2}, {}, length);
    if (length(tip) <= limit_) return mesh_.triangles.push_back(triangle);
    const auto [a, b] = std::pair{triangle[next(tip)], triangle[previous(tip)]};
    const auto [found, is_new] = middles_.try_emplace(std::minmax(a, b), count(mesh_.positions));
    if (is_new) {
      mesh_.positions.push_back(lerp(mesh_.positions[a], mesh_.positions[b], 0.5));
      materials_.push_back({.friction = (materials_[a].friction + materials_[b].friction) / 2});
      parents.push_back({a, b});
    }
    const int middle = found->second;
    add({triangle[tip], a, middle});
    add({triangle[tip], middle, b});
  }

  Mesh& mesh_;
  std::vector<ContactMaterial>& materials_;
  double limit_ = 0;
  std::map<std::pair<int, int>, int> middles_;
};

/// Takes a body's triangles from the front of the list.
Mesh take_body(const Surfaces& surfaces, int first, int end, std::span<const Triangle>& triangles) {
  Mesh part{.positions = {surfaces.mesh.positions.begin() + first,
                          surfaces.mesh.positions.begin() + end}};
  for (; !triangles.empty() && triangles[0][0] < end; triangles = triangles.subspan(1)) {
    const auto [a, b, c] = triangles[0];
    part.triangles.push_back({a - first, b - first, c - first});
  }
  return part;
}

}  // namespace

FineSurfaces::FineSurfaces(const Surfaces& given) : Surfaces(given) {
  const auto cut_off = [&](auto& by_point, int size) { by_point.resize(size); };
  cut_off(mesh.positions, cloth_points);
  cut_off(body_of, cloth_points);
  cut_off(materials, cloth_points);
  cut_off(mesh.triangles, cloth_triangles);
  cut_off(uses, cloth_triangles);
  cut_off(bodies, cloths);

  std::span triangles = std::span(given.mesh.triangles).subspan(cloth_triangles);
  for (int collider = 0, first = cloth_points; collider < given.colliders(); ++collider) {
    const int end = first + count(given.collider_points(collider));
    Mesh part = take_body(given, first, end, triangles);
    std::vector own(given.materials.begin() + first, given.materials.begin() + end);
    const int offset = count(parents_);
    for (; first < end; ++first) parents_.push_back({first - cloth_points, first - cloth_points});
    if (given.bodies[cloths + collider].deforms) {
      const Bisector bisector(part, own);
      for (const auto [a, b] : bisector.parents) parents_.push_back({offset + a, offset + b});
    }
    add(part, own, given.bodies[cloths + collider]);
  }

  areas.resize(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    const double area = norm(area_vector(gather(mesh.positions, triangle)));
    for (const int point : triangle) areas[point] += area / 3;
  }
}

void FineSurfaces::add_collider_points(std::span<const Vec3> given,
                                       std::vector<Vec3>& points) const {
  const std::size_t first = points.size();
  points.reserve(first + parents_.size());
  for (const auto [a, b] : parents_) {
    points.push_back(a == b ? given[a] : lerp(points[first + a], points[first + b], 0.5));
  }
}

}  // namespace muslin
