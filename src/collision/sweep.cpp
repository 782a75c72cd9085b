#include "collision/sweep.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "collision/proximity.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr double lookout = 1.25;       // Pairs are listed within this many ranges.
constexpr double zero_gap = 1e-7;      // Of the range.
constexpr double smallest_gap = 1e-4;  // Of the range; a blocked pair is brought no nearer.

PairPoints points_of(const Pair& pair, std::span<const Vec3> points) {
  const auto [a, b, c, d] = pair.points;
  return {points[a], points[b], points[c], points[d]};
}

/// Examines the pairs of some triangles.
class Sweeper {
 public:
  Sweeper(const Surfaces& surfaces, const TrianglePairs& pairs, std::span<const Box3> boxes,
          std::span<const Vec3> from, std::span<const Vec3> to,
          std::span<const Exemption> exemptions)
      : surfaces_(surfaces),
        pairs_(pairs),
        boxes_(boxes),
        from_(from),
        to_(to),
        exemptions_(exemptions) {}

  Sweep run(int first_triangle, int end_triangle) {
    for (int triangle = first_triangle; triangle < end_triangle; ++triangle) {
      pairs_.partners_of(triangle, [&](int other) {
        corners_against(triangle, other);
        corners_against(other, triangle);
        edges_against(triangle, other);
      });
    }
    return std::move(result_);
  }

 private:
  void corners_against(int owner, int face) {
    const auto [a, b, c] = surfaces_.mesh.triangles[face];
    for (int i = 0; i < 3; ++i) {
      const int point = surfaces_.mesh.triangles[owner][i];
      if (!surfaces_.uses[owner].corners[i] || point == a || point == b || point == c) continue;
      if (overlap(boxes_[point], pairs_.box(face))) examine({{point, a, b, c}, 1}, {owner, face});
    }
  }

  void edges_against(int first, int second) {
    const Triangle& own = surfaces_.mesh.triangles[first];
    const Triangle& other = surfaces_.mesh.triangles[second];
    for (int i = 0; i < 3; ++i) {
      if (!surfaces_.uses[first].edges[i]) continue;
      const int a = own[next(i)];
      const int b = own[previous(i)];
      const Box3 box = merged(boxes_[a], boxes_[b]);
      for (int j = 0; j < 3; ++j) {
        const int c = other[next(j)];
        const int d = other[previous(j)];
        if (!surfaces_.uses[second].edges[j] || a == c || a == d || b == c || b == d) continue;
        if (overlap(box, merged(boxes_[c], boxes_[d]))) examine({{a, b, c, d}, 2}, {first, second});
      }
    }
  }

  void examine(const Pair& pair, std::array<int, 2> triangles) {
    const ContactMaterial& first = surfaces_.materials[pair.points[0]];
    const ContactMaterial& second = surfaces_.materials[pair.points[3]];
    const bool both_cloth = first.gap > 0 && second.gap > 0;
    double range = range_between(first, second);
    const PairPoints from = points_of(pair, from_);
    const PairPoints to = points_of(pair, to_);
    Proximity nearest = proximity(to, pair.first_side);
    const bool never_meet =
        separated_until(to, from, pair.first_side, nearest.normal, 0.05 * range) >= 1;
    if (never_meet && nearest.distance > lookout * range) return;
    if (is_exempt(pair.points, pair.first_side, exemptions_)) {
      result_.left_out = result_.left_out || !never_meet;
      return;
    }

    if (surfaces_.body_of[pair.points[0]] == surfaces_.body_of[pair.points[3]]) {
      const double at_rest =
          proximity(points_of(pair, surfaces_.mesh.positions), pair.first_side).distance;
      if (at_rest < smallest_gap * range) {
        return;  // A seam that is joined in place but not by edges.
      }
      range = std::min(range, at_rest / 2);
    }
    double share = 1;
    if (!never_meet) {
      const double start = proximity(from, pair.first_side).distance;
      if (start < zero_gap * range) {
        result_.left_out = true;
        return;
      }
      share = safe_share(from, to, pair.first_side, std::min(0.1 * start, 0.02 * range));
      if (share < 1) {
        nearest = proximity(part_way(from, to, share), pair.first_side);
        result_.safe_share = std::min(result_.safe_share, start < smallest_gap * range ? 0 : share);
      }
    }
    if (share == 1 && nearest.distance > lookout * range) return;

    result_.contacts.push_back({.pair = pair,
                                .triangles = triangles,
                                .weights = nearest.weights,
                                .normal = nearest.normal,
                                .range = range,
                                .stiffness = both_cloth
                                                 ? std::min(first.stiffness, second.stiffness)
                                                 : first.stiffness + second.stiffness,
                                .friction = friction_between(first, second),
                                .meets_at = share});
  }

  const Surfaces& surfaces_;
  const TrianglePairs& pairs_;
  std::span<const Box3> boxes_;
  std::span<const Vec3> from_;
  std::span<const Vec3> to_;
  std::span<const Exemption> exemptions_;
  Sweep result_;
};

}  // namespace

Sweep sweep(const Surfaces& surfaces, TrianglePairs& pairs, std::span<const Vec3> from,
            std::span<const Vec3> to, std::span<const Exemption> exemptions) {
  // Boxes are tighter in a frame that moves with the cloth.
  Vec3 drift;
  for (int point = 0; point < surfaces.cloth_points; ++point) {
    drift += (to[point] - from[point]) / surfaces.cloth_points;
  }
  if (surfaces.cloth_points < count(from)) drift = drift / 2;
  const double widest = lookout * surfaces.widest_gap();
  std::vector<Box3> boxes(from.size());
  for (int point = 0; point < count(from); ++point) {
    boxes[point] =
        merged(box_around(from[point], 0.05 * widest), box_around(to[point] - drift, widest / 2));
  }
  pairs.refit(boxes);

  constexpr int triangles_per_task = 128;
  std::vector<Sweep> parts((surfaces.cloth_triangles + triangles_per_task - 1) /
                           triangles_per_task);
  parallel_for(count(parts), 1, [&](int part) {
    const int first = part * triangles_per_task;
    parts[part] = Sweeper(surfaces, pairs, boxes, from, to, exemptions)
                      .run(first, std::min(first + triangles_per_task, surfaces.cloth_triangles));
  });
  Sweep all;
  for (Sweep& part : parts) {
    all.contacts.insert(all.contacts.end(), part.contacts.begin(), part.contacts.end());
    all.safe_share = std::min(all.safe_share, part.safe_share);
    all.left_out = all.left_out || part.left_out;
  }
  std::ranges::sort(all.contacts, {}, &Contact::pair);
  return all;
}

}  // namespace muslin
