#include "collision/tangles.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "collision/proximity.hpp"
#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

std::array<Vec3, 3> corners_of(const Surfaces& surfaces, std::span<const Vec3> points,
                               int triangle) {
  const auto [a, b, c] = surfaces.mesh.triangles[triangle];
  return {points[a], points[b], points[c]};
}

Vec3 normal_of(const Surfaces& surfaces, std::span<const Vec3> points, int triangle) {
  const Vec3 area = area_vector(corners_of(surfaces, points, triangle));
  return norm(area) > 0 ? normalized(area) : area;
}

Contact point_on_face(const Surfaces& surfaces, int point, std::array<int, 2> triangles,
                      const std::array<double, 3>& weights, Vec3 normal) {
  const auto [a, b, c] = surfaces.mesh.triangles[triangles[1]];
  const ContactMaterial& cloth = surfaces.materials[std::min(point, a)];
  return {.pair = {{point, a, b, c}, 1},
          .triangles = triangles,
          .weights = {1, -weights[0], -weights[1], -weights[2]},
          .normal = normal,
          .range = cloth.gap,
          .stiffness = cloth.stiffness};
}

/// Brings one end of the edge back through the triangle: for a collider's edge the end that lies
/// outward, and otherwise the end that is less deep.
Contact pull_back(const Surfaces& surfaces, std::span<const Vec3> points,
                  const Crossing& crossing) {
  const Vec3 normal = normal_of(surfaces, points, crossing.triangle);
  const auto height = [&](int point) { return dot(normal, points[point] - crossing.place); };
  const double outward = dot(normal, normal_of(surfaces, points, crossing.edge_triangle));
  const int end = std::ranges::min(crossing.ends, {}, [&](int point) {
    return surfaces.is_cloth(point) ? std::abs(height(point)) : -outward * height(point);
  });
  const int other_end = crossing.ends[0] + crossing.ends[1] - end;
  return point_on_face(surfaces, end, {crossing.edge_triangle, crossing.triangle}, crossing.weights,
                       std::copysign(1.0, height(other_end) - height(end)) * normal);
}

std::vector<int> a_triangle_at_each_point(const Surfaces& surfaces) {
  std::vector<int> triangles(surfaces.cloth_points);
  for (int triangle = 0; triangle < surfaces.cloth_triangles; ++triangle) {
    for (const int point : surfaces.mesh.triangles[triangle]) triangles[point] = triangle;
  }
  return triangles;
}

/// Follows the cloth from some points for as long as it is inside a collider, or nearly.
void push_out(const Surfaces& surfaces, const TrianglePairs& pairs, std::span<const Vec3> points,
              std::vector<int> pending, std::span<Exemption> exemptions,
              std::vector<Contact>& remedies) {
  const std::vector<int> triangles = a_triangle_at_each_point(surfaces);
  const auto neighbours =
      neighbours_of({.positions = std::vector<Vec3>(surfaces.cloth_points),
                     .triangles = {surfaces.mesh.triangles.begin(),
                                   surfaces.mesh.triangles.begin() + surfaces.cloth_triangles}});
  std::vector<bool> seen(surfaces.cloth_points);
  while (!pending.empty()) {
    const int point = pending.back();
    pending.pop_back();
    if (seen[point]) continue;
    seen[point] = true;
    const Contact nearest = nearest_collider(surfaces, pairs, points, point, triangles[point]);
    const double gap = gap_of(nearest, points);
    if (gap < 0) {
      exemptions[point].from_colliders = true;
      pending.insert(pending.end(), neighbours[point].begin(), neighbours[point].end());
    }
    if (exemptions[point].from_colliders) remedies.push_back(nearest);
  }
}

}  // namespace

std::vector<Crossing> find_crossings(const Surfaces& surfaces, TrianglePairs& pairs,
                                     std::span<const Vec3> points) {
  std::vector<Box3> boxes(points.size());
  std::ranges::transform(points, boxes.begin(), [](Vec3 point) { return box_around(point); });
  pairs.refit(boxes);
  std::vector<std::vector<Crossing>> found(surfaces.cloth_triangles);
  const auto test = [&](int owner, int face, std::vector<Crossing>& out) {
    const Triangle& own = surfaces.mesh.triangles[owner];
    const Triangle& other = surfaces.mesh.triangles[face];
    for (int i = 0; i < 3; ++i) {
      const std::array ends{own[next(i)], own[previous(i)]};
      if (!surfaces.uses[owner].edges[i] || std::ranges::find_first_of(ends, other) != ends.end()) {
        continue;
      }
      if (const auto hit =
              piercing(points[ends[0]], points[ends[1]], corners_of(surfaces, points, face))) {
        out.push_back(
            {ends, owner, face, hit->weights, lerp(points[ends[0]], points[ends[1]], hit->along)});
      }
    }
  };
  parallel_for(surfaces.cloth_triangles, 256, [&](int triangle) {
    pairs.partners_of(triangle, [&](int other) {
      test(triangle, other, found[triangle]);
      test(other, triangle, found[triangle]);
    });
  });
  std::vector<Crossing> crossings;
  for (const auto& some : found) crossings.insert(crossings.end(), some.begin(), some.end());
  return crossings;
}

Contact nearest_collider(const Surfaces& surfaces, const TrianglePairs& pairs,
                         std::span<const Vec3> points, int point, int point_triangle) {
  Proximity best{.distance = INFINITY};
  int best_triangle = 0;
  double best_facing = 0;
  const auto consider = [&](int item) {
    const int triangle = surfaces.cloth_triangles + item;
    const auto [a, b, c] = corners_of(surfaces, points, triangle);
    const Proximity nearest = proximity({points[point], a, b, c}, 1);
    constexpr double tie = 1e-9;  // m. At an edge, the face that looks most at the point decides.
    if (nearest.distance > best.distance + tie) return;
    const double facing = dot(nearest.normal, normal_of(surfaces, points, triangle));
    if (nearest.distance > best.distance - tie && std::abs(facing) <= std::abs(best_facing)) return;
    best = nearest;
    best_triangle = triangle;
    best_facing = facing;
  };
  consider(pairs.collider_tree().item_near(points[point]));
  pairs.collider_tree().search(
      [&](const Box3& box) { return distance(box, points[point]) <= best.distance + 1e-9; },
      consider);
  const Vec3 outward = best.distance > 1e-9 ? std::copysign(1.0, best_facing) * best.normal
                                            : normal_of(surfaces, points, best_triangle);
  return point_on_face(surfaces, point, {point_triangle, best_triangle},
                       {-best.weights[1], -best.weights[2], -best.weights[3]}, outward);
}

Tangles find_tangles(const Surfaces& surfaces, TrianglePairs& pairs, std::span<const Vec3> points,
                     std::span<Exemption> exemptions) {
  Tangles tangles{.crossings = find_crossings(surfaces, pairs, points)};
  std::vector<int> at_colliders;
  for (const Crossing& crossing : tangles.crossings) {
    const auto [a, b, c] = surfaces.mesh.triangles[crossing.triangle];
    const bool both_cloth = surfaces.is_cloth(a) && surfaces.is_cloth(crossing.ends[0]);
    if (surfaces.is_cloth(a)) tangles.remedies.push_back(pull_back(surfaces, points, crossing));
    for (const int point : {crossing.ends[0], crossing.ends[1], a, b, c}) {
      if (!surfaces.is_cloth(point)) continue;
      (both_cloth ? exemptions[point].from_cloth : exemptions[point].from_colliders) = true;
      if (!both_cloth) at_colliders.push_back(point);
    }
  }
  if (!at_colliders.empty()) {
    push_out(surfaces, pairs, points, at_colliders, exemptions, tangles.remedies);
  }
  return tangles;
}

}  // namespace muslin
