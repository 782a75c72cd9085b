#include "simulation/proxy/lifter.hpp"

#include <algorithm>
#include <utility>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

Surfaces without_self_contact(Surfaces surfaces) {
  for (Body& body : surfaces.bodies) body.self_contact = false;
  return surfaces;
}

Vec3 normal_of(const std::array<Vec3, 3>& corners) {
  const Vec3 area = area_vector(corners);
  return norm(area) > 0 ? normalized(area) : area;
}

}  // namespace

Lifter::Lifter(Surfaces surfaces)
    : surfaces_(without_self_contact(std::move(surfaces))),
      pairs_(surfaces_),
      neighbours_(neighbours_of(surfaces_.mesh)),
      moves_(surfaces_.cloth_points) {}

/// -1 behind an open collider, and in a pinch.
double Lifter::side_of(int vertex) {
  if (sides_[vertex] == 0) {
    sides_[vertex] = nearest_shore(surfaces_, pairs_, points_, feet_[vertex]).height < 0 ? -1 : 1;
  }
  return sides_[vertex];
}

void Lifter::lift(std::span<const Vec3> feet, std::span<const Vec3> colliders,
                  std::vector<Vec3>& cloth) {
  if (!surfaces_.can_touch()) return;
  feet_ = feet;
  sides_.assign(feet.size(), 0);
  points_ = cloth;
  points_.insert(points_.end(), colliders.begin(), colliders.end());
  std::vector<Crossing> crossings = find_clear_crossings(surfaces_, pairs_, points_);
  const auto has_collider = [&](const Crossing& own) {
    return std::max(own.triangle, own.edge_triangle) >= surfaces_.cloth_triangles;
  };
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds && !crossings.empty(); ++round) {
    const auto layered = std::stable_partition(crossings.begin(), crossings.end(), has_collider);
    const std::span at_colliders(crossings.begin(), layered);
    std::vector<int> moved =
        round == 0 ? raise_vertices(at_colliders) : raise_corners(at_colliders);
    flatten({layered, crossings.end()}, moved);
    crossings = find_clear_crossings(surfaces_, pairs_, points_, moved);
  }
  std::copy_n(points_.begin(), cloth.size(), cloth.begin());
}

/// Follows the cloth for as long as it is on the wrong side. Returns the vertices that it meets.
std::vector<int> Lifter::raise_vertices(std::span<const Crossing> crossings) {
  std::vector<int> pending;
  for (const Crossing& own : crossings) {
    const auto [a, b, c] = surfaces_.mesh.triangles[own.triangle];
    for (const int point : {own.ends[0], own.ends[1], a, b, c}) {
      if (surfaces_.is_cloth(point)) pending.push_back(point);
    }
  }
  std::vector<int> met;
  std::vector<bool> is_seen(feet_.size());
  while (!pending.empty()) {
    const int vertex = pending.back();
    pending.pop_back();
    if (is_seen[vertex]) continue;
    is_seen[vertex] = true;
    met.push_back(vertex);
    const Shore shore = nearest_shore(surfaces_, pairs_, points_, points_[vertex]);
    if (shore.height + dot(shore.normal, feet_[vertex] - points_[vertex]) > 0) sides_[vertex] = 1;
    const double gap = surfaces_.materials[vertex].gap;
    const double lack = gap - side_of(vertex) * shore.height;
    if (lack <= 0 || lack > norm(points_[vertex] - feet_[vertex]) + gap) continue;
    points_[vertex] += side_of(vertex) * lack * shore.normal;
    if (lack < gap) continue;
    pending.insert(pending.end(), neighbours_[vertex].begin(), neighbours_[vertex].end());
  }
  return met;
}

/// Edges and triangles may cut a collider's corners though their vertices are clear. They rise by
/// a step, unless they lie across the rim of a pinch.
std::vector<int> Lifter::raise_corners(std::span<const Crossing> crossings) {
  std::vector<int> moved;
  const auto raise = [&](std::span<const int> vertices, Vec3 outward) {
    const double side = side_of(vertices[0]);
    if (std::ranges::any_of(vertices, [&](int own) { return side_of(own) != side; })) return;
    for (const int vertex : vertices) {
      moves_[vertex] += side * outward;
      moved.push_back(vertex);
    }
  };
  for (const Crossing& crossing : crossings) {
    const Triangle& face = surfaces_.mesh.triangles[crossing.triangle];
    const Vec3 normal = normal_of(gather(points_, face));
    const Vec3 other = normal_of(gather(points_, surfaces_.mesh.triangles[crossing.edge_triangle]));
    if (surfaces_.is_cloth(face[0])) {
      raise(face, std::copysign(1.0, dot(normal, other)) * normal);
    } else {
      raise(crossing.ends, normal);
    }
  }
  for (const int vertex : moved) {
    const Vec3 way = std::exchange(moves_[vertex], {});
    if (norm(way) == 0) continue;
    // An edge across a right angle cuts half its length deep, which takes five such steps.
    constexpr double step = 0.1;
    double sum = 0;
    for (const int other : neighbours_[vertex]) sum += norm(points_[other] - points_[vertex]);
    points_[vertex] += step * sum / count(neighbours_[vertex]) * normalized(way);
  }
  return moved;
}

/// Where two garments cross, both go half the way back to their proxies, which are apart.
void Lifter::flatten(std::span<const Crossing> crossings, std::vector<int>& moved) {
  const int first = count(moved);
  for (const Crossing& crossing : crossings) {
    const Triangle& face = surfaces_.mesh.triangles[crossing.triangle];
    const Vec3 normal = normal_of(gather(points_, face));
    for (const int vertex : {crossing.ends[0], crossing.ends[1], face[0], face[1], face[2]}) {
      moves_[vertex] = dot(normal, feet_[vertex] - points_[vertex]) / 2 * normal;
      moved.push_back(vertex);
    }
  }
  for (const int vertex : std::span(moved).subspan(first)) {
    points_[vertex] += std::exchange(moves_[vertex], {});
  }
}

}  // namespace muslin
