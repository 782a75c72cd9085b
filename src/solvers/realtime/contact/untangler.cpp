#include "solvers/realtime/contact/untangler.hpp"

#include <Eigen/Geometry>
#include <algorithm>

#include "base/disjoint_sets.hpp"
#include "base/team.hpp"
#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

// A remedy grows with the drives that its crossing has lasted, up to so much of the mesh's spacing.
constexpr int oldest = 8;
constexpr float longest_move = 0.4F;

/// After so many drives, the contacts around a crossing are taken to hold it.
constexpr int patience = 3;

float height_of(const Touch& touch, std::span<const Float3> points) {
  Float3 sum;
  for (int i = 1; i < 4; ++i) {
    sum = sum + touch.weights[i] * (points[touch.points[i]] - points[touch.points[0]]);
  }
  return dot(touch.normal, sum);
}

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
    : suspects(shares, 1), ages(surfaces.cloth_points), surfaces_(surfaces), found_(shares) {}

void Untangler::inspect(const Trees& trees, std::span<const Float3> points, int turn) {
  const int clusters = count(trees.cloth.clusters);
  share_out_runs(clusters, clusters_in_share, [&](int first, int end) {
    const int share = first / clusters_in_share;
    std::vector<EdgeAndFace>& found = found_[share];
    found.clear();
    if (suspects[share] == 0 && (share + turn) % turns != 0) return;
    for (int cluster = first; cluster < end; ++cluster) {
      find_piercings(trees, cluster, points, found);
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

/// For a crossing within one crease, the way back to its shape at the start. That is turned to fit
/// the five points as they lie now (Kabsch 1976).
std::optional<Vec3> Untangler::way_back(const EdgeAndFace& crossing, const Piercing& hit,
                                        std::span<const Float3> points) const {
  const auto [from, to] = crossing.edge;
  const Triangle& face = surfaces_.mesh.triangles[crossing.face];
  if (surfaces_.body_of[from] != surfaces_.body_of[face[0]]) return std::nullopt;
  const std::vector<Vec3>& rest = surfaces_.mesh.positions;
  const Vec3 apart = lerp(rest[from], rest[to], hit.along) - blend(gather(rest, face), hit.weights);
  if (norm(apart) > norm(rest[to] - rest[from])) return std::nullopt;
  Eigen::Matrix<double, 3, 5> before;
  Eigen::Matrix<double, 3, 5> now;
  for (int i = 0; i < 5; ++i) {
    const int point = i < 3 ? face[i] : crossing.edge[i - 3];
    before.col(i) << rest[point].x, rest[point].y, rest[point].z;
    now.col(i) << points[point].x, points[point].y, points[point].z;
  }
  const Eigen::Vector3d way = Eigen::umeyama(before, now, false).topLeftCorner<3, 3>() *
                              Eigen::Vector3d(apart.x, apart.y, apart.z);
  return direction_of({way.x(), way.y(), way.z()});
}

void Untangler::age_points() {
  std::vector<int>& older = scratch_;
  older.assign(ages.size(), 0);
  for (const auto& [edge, face] : crossings) {
    const auto [a, b, c] = surfaces_.mesh.triangles[face];
    for (const int point : {edge[0], edge[1], a, b, c}) {
      if (surfaces_.is_cloth(point)) older[point] = std::min(ages[point] + 1, oldest);
    }
  }
  std::swap(ages, older);
}

void Untangler::plan(std::span<const Float3> points, float spacing,
                     std::span<Exemption> exemptions) {
  remedies_.clear();
  age_points();
  if (!crossings.empty() && triangles_at_.empty()) triangles_at_ = triangles_at(surfaces_.mesh);
  for (const EdgeAndFace& crossing : crossings) {
    const std::optional<Piercing> hit = piercing_of(surfaces_, crossing, points);
    if (!hit) continue;
    const auto [a, b, c] = surfaces_.mesh.triangles[crossing.face];
    const bool both_cloth = surfaces_.is_cloth(a) && surfaces_.is_cloth(crossing.edge[0]);
    int age = 0;
    for (const int point : {crossing.edge[0], crossing.edge[1], a, b, c}) {
      if (!surfaces_.is_cloth(point)) continue;
      age = std::max(age, ages[point]);
      if (!both_cloth) exemptions[point].from_colliders = true;
      if (both_cloth && ages[point] > patience) exemptions[point].from_cloth = true;
    }
    const Float3 weights = narrowed({hit->weights[0], hit->weights[1], hit->weights[2]});
    const Float3 way =
        narrowed(way_back(crossing, *hit, points).value_or(way_out(crossing, points)));
    for (const int end : crossing.edge) {
      const Touch touch{.points = {end, a, b, c},
                        .weights = {1, -weights.x, -weights.y, -weights.z},
                        .normal = way};
      remedies_.push_back({touch, height_of(touch, points), longest_move * spacing * age / oldest});
    }
  }
}

void Untangler::add_remedies(std::span<const Float3> points, Touches& touches) const {
  for (auto [touch, start, distance] : remedies_) {
    touch.gap = height_of(touch, points) - start;
    touches.add(touch, {.range = distance}, {});
  }
}

}  // namespace muslin
