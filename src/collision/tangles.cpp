#include "collision/tangles.hpp"

#include <algorithm>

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

/// A point of cloth against its nearest shore.
Contact nearest_collider(const Surfaces& surfaces, const PairSearch& pairs,
                         std::span<const Vec3> points, int point) {
  const auto [triangle, weights, normal, height] =
      nearest_shore(surfaces, pairs, points, points[point]);
  return point_on_face(surfaces, point, {pairs.triangle_with({&point, 1}), triangle}, weights,
                       normal);
}

/// Follows the cloth from some points for as long as it is inside a collider, or nearly.
void push_out(const Surfaces& surfaces, const PairSearch& pairs, std::span<const Vec3> points,
              std::vector<int> pending, std::span<Exemption> exemptions,
              std::vector<Contact>& remedies) {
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
    const Contact nearest = nearest_collider(surfaces, pairs, points, point);
    const double gap = gap_of(nearest, points);
    if (gap < 0) {
      exemptions[point].from_colliders = true;
      pending.insert(pending.end(), neighbours[point].begin(), neighbours[point].end());
    }
    if (exemptions[point].from_colliders) remedies.push_back(nearest);
  }
}

/// Calls find_near(trees, cluster, pairs) for the pairs that are to be tested.
std::vector<Crossing> crossings_in(const Surfaces& surfaces, const PairSearch& pairs,
                                   std::span<const Vec3> points, const auto& find_near) {
  const auto found = pairs.for_each_cluster<std::vector<Crossing>>(
      [&](const Trees& trees, int cluster, std::vector<Crossing>& crossings) {
        thread_local std::vector<EdgeAndFace> near;
        near.clear();
        find_near(trees, cluster, near);
        for (const auto& [ends, index] : near) {
          const Vec3 from = points[ends[0]];
          const Vec3 to = points[ends[1]];
          if (const auto hit = piercing(from, to, corners_of(surfaces, points, index))) {
            crossings.push_back(
                {ends, pairs.triangle_with(ends), index, hit->weights, lerp(from, to, hit->along)});
          }
        }
      });
  std::vector<Crossing> crossings;
  for (const auto& some : found) crossings.insert(crossings.end(), some.begin(), some.end());
  return crossings;
}

}  // namespace

Shore nearest_shore(const Surfaces& surfaces, const PairSearch& pairs, std::span<const Vec3> points,
                    Vec3 place) {
  Proximity best{.distance = INFINITY};
  int best_triangle = 0;
  double best_facing = 0;
  const auto consider = [&](int triangle) {
    const auto [a, b, c] = corners_of(surfaces, points, triangle);
    const Proximity nearest = proximity({place, a, b, c}, 1);
    constexpr double tie = 1e-9;  // m. At an edge, the face that looks most at the point decides.
    if (nearest.distance > best.distance + tie) return;
    const double facing = dot(nearest.normal, normal_of(surfaces, points, triangle));
    if (nearest.distance > best.distance - tie && std::abs(facing) <= std::abs(best_facing)) return;
    best = nearest;
    best_triangle = triangle;
    best_facing = facing;
  };
  pairs.colliders_near(place, best.distance, consider);
  const Vec3 outward = best.distance > 1e-9 ? std::copysign(1.0, best_facing) * best.normal
                                            : normal_of(surfaces, points, best_triangle);
  return {best_triangle,
          {-best.weights[1], -best.weights[2], -best.weights[3]},
          outward,
          std::copysign(best.distance, best_facing)};
}

std::vector<Crossing> find_crossings(const Surfaces& surfaces, PairSearch& pairs,
                                     std::span<const Vec3> points) {
  pairs.fit(points, points, 0);
  return crossings_in(surfaces, pairs, points, find_edges_at_faces);
}

std::vector<Crossing> find_clear_crossings(const Surfaces& surfaces, PairSearch& pairs,
                                           std::span<const Vec3> points,
                                           std::optional<std::span<const int>> moved) {
  if (moved) pairs.redirect(*moved, points);
  if (!moved) pairs.fit(points, points, 0);
  return crossings_in(surfaces, pairs, points,
                      [&](const Trees& trees, int cluster, std::vector<EdgeAndFace>& near) {
                        if (moved && !trees.cloth.clusters[cluster].changed) return;
                        find_piercings(trees, cluster, pairs.ends(), near);
                      });
}

Tangles find_tangles(const Surfaces& surfaces, PairSearch& pairs, std::span<const Vec3> points,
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
