#include "solvers/realtime/contact/untangler.hpp"

#include <algorithm>

#include "base/disjoint_sets.hpp"
#include "base/team.hpp"
#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

std::array<Vec3, 3> corners_at(const Triangle& triangle, std::span<const Float3> points) {
  return {widened(points[triangle[0]]), widened(points[triangle[1]]), widened(points[triangle[2]])};
}

Vec3 direction_of(Vec3 vector) { return norm(vector) > 0 ? normalized(vector) : vector; }

std::optional<Piercing> piercing_of(const Surfaces& surfaces, const EdgeAndFace& pair,
                                    std::span<const Float3> points) {
  return piercing(widened(points[pair.edge[0]]), widened(points[pair.edge[1]]),
                  corners_at(surfaces.mesh.triangles[pair.face], points));
}

}  // namespace

Untangler::Untangler(const Surfaces& surfaces, int shares)
    : suspects(shares, 1), surfaces_(surfaces), found_(shares) {}

void Untangler::inspect(const Trees& trees, std::span<const Float3> points, int turn) {
  const int clusters = count(trees.cloth.clusters);
  share_out_runs(clusters, clusters_in_share, [&](int first, int end) {
    const int share = first / clusters_in_share;
    std::vector<EdgeAndFace>& found = found_[share];
    found.clear();
    if (suspects[share] == 0 && (share + turn) % turns != 0) return;
    for (int cluster = first; cluster < end; ++cluster) {
      if (has_crossing(trees, cluster, points)) find_edges_at_faces(trees, cluster, found);
    }
    std::erase_if(found, [&](const auto& pair) { return !piercing_of(surfaces_, pair, points); });
    suspects[share] = found.empty() ? 0 : 1;
  });
  crossings.clear();
  for (const auto& found : found_) crossings.insert(crossings.end(), found.begin(), found.end());
}

/// The way in which the edge should move, against the face. Cloth leaves a collider along its
/// normal. Within cloth, it is the way that shortens the contour of the crossing (Volino and
/// Magnenat-Thalmann 2006).
Vec3 Untangler::way_out(const EdgeAndFace& crossing, std::span<const Float3> points) const {
  const auto [from, to] = crossing.edge;
  const Triangle& face = surfaces_.mesh.triangles[crossing.face];
  const Vec3 normal = direction_of(area_vector(corners_at(face, points)));
  if (!surfaces_.is_cloth(face[0])) return normal;
  const Vec3 edge = widened(points[to] - points[from]);
  Vec3 way;
  for (const int index : triangles_at_[from]) {
    const Triangle& wing = surfaces_.mesh.triangles[index];
    if (std::ranges::count(wing, to) == 0) continue;
    const Vec3 wings_normal = direction_of(area_vector(corners_at(wing, points)));
    if (!surfaces_.is_cloth(from)) {
      way += -1 * wings_normal;
      continue;
    }
    const Vec3 inward = cross(wings_normal, edge);
    const Vec3 tip = widened(points[wing[0] + wing[1] + wing[2] - from - to] - points[from]);
    Vec3 contour = direction_of(cross(normal, wings_normal));
    if (dot(contour, inward) * dot(tip, inward) < 0) contour = -1 * contour;
    way += std::abs(dot(edge, normal)) * contour -
           std::copysign(1.0, dot(edge, normal)) * dot(edge, contour) * normal;
  }
  return direction_of(way);
}

void Untangler::plan(std::span<const Float3> points, float speed, std::span<Exemption> exemptions) {
  remedies_.clear();
  if (!crossings.empty() && triangles_at_.empty()) triangles_at_ = triangles_at(surfaces_.mesh);
  for (const EdgeAndFace& crossing : crossings) {
    const std::optional<Piercing> hit = piercing_of(surfaces_, crossing, points);
    if (!hit) continue;
    const auto [a, b, c] = surfaces_.mesh.triangles[crossing.face];
    const Float3 weights = narrowed({hit->weights[0], hit->weights[1], hit->weights[2]});
    const Float3 way = narrowed(way_out(crossing, points));
    for (const int end : crossing.edge) {
      remedies_.push_back({.points = {end, a, b, c},
                           .weights = {1, -weights.x, -weights.y, -weights.z},
                           .normal = way,
                           .gap = 1,
                           .least_speed = speed});
    }
    const bool both_cloth = surfaces_.is_cloth(a) && surfaces_.is_cloth(crossing.edge[0]);
    for (const int point : {crossing.edge[0], crossing.edge[1], a, b, c}) {
      if (!surfaces_.is_cloth(point)) continue;
      (both_cloth ? exemptions[point].from_cloth : exemptions[point].from_colliders) = true;
    }
  }
}

}  // namespace muslin
