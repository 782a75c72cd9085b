#include "solvers/accurate/pinches.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"
#include "physics/contact_law.hpp"

namespace muslin {
namespace {

// In ranges of a contact.
constexpr double room = 4;    // For two layers that lie double, and a little more.
constexpr double sight = 12;  // The thickest wad that is looked through.

/// Below this, a contact bears little more than the weight of the cloth around it.
constexpr double pressing_load = 1;

/// About 20 kPa on shirting, more than tight clothes press. It counts as an urgency of 1.
constexpr double crushing_load = 500;

/// The cosine of 35 degrees. A wider wedge squeezes cloth out, against a friction of up to 0.3.
constexpr double open_wedge = 0.82;

std::array<Vec3, 3> corners_at(std::span<const Vec3> points, const Triangle& triangle) {
  return {points[triangle[0]], points[triangle[1]], points[triangle[2]]};
}

/// The contact's place on its collider.
Vec3 foot_of(const Surfaces& surfaces, const Contact& contact, std::span<const Vec3> points) {
  Vec3 foot;
  for (int i = 0; i < 4; ++i) {
    const int point = contact.pair.points[i];
    if (!surfaces.is_cloth(point)) foot += std::abs(contact.weights[i]) * points[point];
  }
  return foot;
}

/// Whether the cloth presses on the back of a collider's surface. A plate of a jointed figure must
/// not lift for that, or its rim would open like a door and take the cloth in.
bool is_behind(const Surfaces& surfaces, const PairSearch& pairs, const Contact& contact,
               std::span<const Vec3> points) {
  const std::span<const int> four = contact.pair.points;
  const int split = contact.pair.first_side;
  const bool cloth_is_first = surfaces.is_cloth(four[0]);
  const int face = pairs.triangle_with(cloth_is_first ? four.subspan(split) : four.first(split));
  const Vec3 front = area_vector(corners_at(points, surfaces.mesh.triangles[face]));
  return (cloth_is_first ? 1 : -1) * dot(front, contact.normal) < 0;
}

/// The opposite surface is sought where it has yielded to, but the slit is measured as the
/// animation has it. Otherwise tight cloth would widen a slit, and so end its own pinch.
void measure(const Surfaces& surfaces, const PairSearch& pairs, const Contact& contact,
             const PinchedPoints& points, double urgency, Pinch& pinch) {
  const double need = 1 + std::max(urgency, load_of(contact, contact.force) / crushing_load);
  const double wad = std::min(room * need, sight);
  const double widest_wedge = open_wedge / std::sqrt(need);
  const Vec3 outward = (surfaces.is_cloth(contact.pair.points[0]) ? 1 : -1) * contact.normal;
  const Vec3 foot = foot_of(surfaces, contact, points.safe);
  const Vec3 animated_foot = foot_of(surfaces, contact, points.animated);
  const Vec3 from = foot + 0.01 * contact.range * outward;
  const Vec3 to = from + (sight * contact.range + norm(foot - animated_foot)) * outward;
  const bool from_behind = is_behind(surfaces, pairs, contact, points.safe);
  pairs.colliders_along(from, to, [&](int index) {
    const Triangle& triangle = surfaces.mesh.triangles[index];
    const auto hit = piercing(from, to, corners_at(points.safe, triangle));
    if (!hit) return;
    const auto [a, b, c] = corners_at(points.animated, triangle);
    const Vec3 area = area_vector({a, b, c});
    const bool is_own = surfaces.body_of[triangle[0]] == surfaces.body_of[pinch.point];
    if (!std::isnormal(norm(area)) || (is_own && (from_behind || dot(area, outward) > 0))) return;

    const Vec3 facing = std::copysign(1.0, -dot(area, outward)) * normalized(area);
    const Vec3 across =
        hit->weights[0] * a + hit->weights[1] * b + hit->weights[2] * c - animated_foot;
    const double slit = std::max(dot(outward, across), -dot(facing, across));
    const double narrowness = (-dot(facing, outward) - widest_wedge) / (1 - widest_wedge);
    const double lack = std::clamp(2 * narrowness, 0.0, 1.0) * wad * contact.range - slit;
    if (lack > pinch.allowance) pinch = {pinch.point, lack, triangle[0], facing};
  });
}

}  // namespace

std::vector<Pinch> find_pinches(const Surfaces& surfaces, const PairSearch& pairs,
                                std::span<const Contact> contacts, const PinchedPoints& points,
                                double urgency) {
  // Each point is judged by the contact that presses it hardest. A new one has no force yet.
  std::vector<std::pair<double, int>> hardest(points.safe.size() - surfaces.cloth_points);
  for (int index = 0; index < count(contacts); ++index) {
    const Contact& contact = contacts[index];
    if (surfaces.is_cloth(std::ranges::max(contact.pair.points))) continue;
    const double closed = std::max(1 - gap_of(contact, points.wanted) / contact.range, 0.0);
    const double load = load_of(contact, contact.force) + closed / (1 - core_share);
    for (int i = 0; i < 4; ++i) {
      const int point = contact.pair.points[i];
      if (surfaces.is_cloth(point)) continue;
      if (load < pressing_load && points.safe[point] == points.animated[point]) continue;
      auto& own = hardest[point - surfaces.cloth_points];
      own = std::max(own, {std::abs(contact.weights[i]) * (pressing_load + load), index});
    }
  }
  std::vector<Pinch> pinches;
  for (int i = 0; i < count(hardest); ++i) {
    if (hardest[i].first > 0) pinches.push_back({.point = surfaces.cloth_points + i});
  }
  parallel_for(count(pinches), 128, [&](int index) {
    const int hardest_contact = hardest[pinches[index].point - surfaces.cloth_points].second;
    measure(surfaces, pairs, contacts[hardest_contact], points, urgency, pinches[index]);
  });
  std::erase_if(pinches, [](const Pinch& pinch) { return pinch.allowance == 0; });
  return pinches;
}

}  // namespace muslin
