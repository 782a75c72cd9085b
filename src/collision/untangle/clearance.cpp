#include "collision/untangle/clearance.hpp"

#include "collision/proximity.hpp"
#include "collision/tangles.hpp"

namespace muslin {
namespace {

/// Of the wanted gap. Pairs are opened to the whole of it, so that they need not be opened again.
constexpr double tight_share = 0.75;

/// Of the range. A nearer pair has its side from the rounding in a file, not from its author.
constexpr double touching_share = 2e-3;

PairPoints corners_of_pair(const Pair& pair, const std::vector<Vec3>& points) {
  const auto [a, b, c, d] = pair.points;
  return {points[a], points[b], points[c], points[d]};
}

std::array<Spot, 2> spots_of(const Pair& pair, const std::array<double, 4>& weights = {}) {
  const auto [a, b, c, d] = pair.points;
  const auto [s, t, u, v] = weights;
  if (pair.first_side == 1) return {spot_at(a), Spot{{b, c, d}, {-t, -u, -v}}};
  return {Spot{{a, b, b}, {s, t, 0}}, Spot{{c, d, d}, {-u, -v, 0}}};
}

Meeting cloth_first(Meeting meeting) {
  if (meeting.triangles[0] < meeting.triangles[1]) return meeting;
  return {{meeting.triangles[1], meeting.triangles[0]}, {meeting.spots[1], meeting.spots[0]}};
}

template <typename Value>
void append_all(const std::vector<Value>& some, std::vector<Value>& all) {
  all.insert(all.end(), some.begin(), some.end());
}

}  // namespace

// Cloth keeps half of its gap from itself, and a little more so that it has half once it is not
// tight. Neighbours in a flat mesh are a triangle's height apart, and must not count as tight.
Clearance::Clearance(const Surfaces& surfaces) : surfaces_(surfaces), pairs_(surfaces) {
  for (int point = 0; point < surfaces.cloth_points; ++point) {
    own_ranges_.push_back(0.5 / tight_share * surfaces.materials[point].gap);
  }
  for (int triangle = 0; triangle < surfaces.cloth_triangles; ++triangle) {
    const auto [a, b, c] = gather(surfaces.mesh.positions, surfaces.mesh.triangles[triangle]);
    const double height =
        2 * norm(area_vector({a, b, c})) / std::max({norm(b - a), norm(c - b), norm(a - c)});
    for (const int point : surfaces.mesh.triangles[triangle]) {
      own_ranges_[point] = std::min(own_ranges_[point], height / 2);
    }
  }
}

double Clearance::range(const Spot& a, const Spot& b) const {
  if (surfaces_.body_of[a.corners[0]] != surfaces_.body_of[b.corners[0]]) {
    return range_between(surfaces_.materials[a.corners[0]], surfaces_.materials[b.corners[0]]);
  }
  return std::min(std::ranges::min(gather(own_ranges_, a.corners)),
                  std::ranges::min(gather(own_ranges_, b.corners)));
}

template <typename Result>
std::vector<Result> Clearance::for_each_pair(const auto& examine) const {
  return pairs_.for_each_cluster<Result>([&](const Trees& trees, int cluster, Result& result) {
    thread_local Overlaps overlaps;
    overlaps.vertex_faces.clear();
    overlaps.edge_pairs.clear();
    find_overlaps(trees, cluster, overlaps);
    for (const Quartet& points : overlaps.vertex_faces) examine(Pair{points, 1}, result);
    for (const Quartet& points : overlaps.edge_pairs) examine(Pair{points, 2}, result);
  });
}

std::vector<Meeting> Clearance::crossings(const std::vector<Vec3>& points) {
  std::vector<Meeting> all;
  for (const Crossing& crossing : find_crossings(surfaces_, pairs_, points)) {
    const auto [a, b] = crossing.ends;
    const double along = norm(crossing.place - points[a]) / norm(points[b] - points[a]);
    all.push_back(
        cloth_first({{crossing.edge_triangle, crossing.triangle},
                     {Spot{{a, b, b}, {1 - along, along, 0}},
                      Spot{surfaces_.mesh.triangles[crossing.triangle], crossing.weights}}}));
  }
  return all;
}

Clearance::Survey Clearance::survey(const std::vector<Vec3>& points, double share) {
  Survey all{.crossings = crossings(points)};
  pairs_.fit(points, points, tight_share * share * surfaces_.widest_gap());
  const auto examine = [&](const Pair& pair, Survey& result) {
    const Proximity nearest = proximity(corners_of_pair(pair, points), pair.first_side);
    const auto [first, second] = spots_of(pair, nearest.weights);
    const double own_range = range(first, second);
    if (nearest.distance >= tight_share * share * own_range) return;
    result.least = std::min(result.least, nearest.distance / own_range);
    if (nearest.distance > touching_share * own_range) {
      result.tight.push_back({first, second, nearest.normal, share * own_range});
    } else {
      result.touches.push_back(
          cloth_first({{pairs_.triangle_with(first.corners), pairs_.triangle_with(second.corners)},
                       {first, second}}));
    }
  };
  for (const Survey& part : for_each_pair<Survey>(examine)) {
    append_all(part.touches, all.touches);
    append_all(part.tight, all.tight);
    all.least = std::min(all.least, part.least);
  }
  return all;
}

std::vector<Separation> Clearance::guards(const std::vector<Vec3>& from,
                                          const std::vector<Vec3>& to, double share,
                                          const Remedies& remedies) {
  pairs_.fit(from, to, tight_share * share * surfaces_.widest_gap());
  const auto examine = [&](const Pair& pair, std::vector<Separation>& result) {
    const PairPoints before = corners_of_pair(pair, from);
    const PairPoints after = corners_of_pair(pair, to);
    const auto [a, b] = spots_of(pair);
    if (before == after || remedies.lets_pass(a, b)) return;
    const double own_range = range(a, b);
    const double tight = tight_share * share * own_range;
    const Proximity start = proximity(before, pair.first_side);
    if (start.distance <= touching_share * own_range ||
        separated_until(before, after, pair.first_side, start.normal, tight) >= 1) {
      return;
    }
    const double reached =
        safe_share(before, after, pair.first_side, std::min(start.distance, tight) / 10);
    const Proximity nearest = proximity(part_way(before, after, reached), pair.first_side);
    if (reached == 1 && nearest.distance >= std::min(tight, start.distance)) return;
    const auto [first, second] = spots_of(pair, nearest.weights);
    result.push_back({first, second, nearest.normal, share * own_range});
  };
  std::vector<Separation> all;
  for (const auto& part : for_each_pair<std::vector<Separation>>(examine)) append_all(part, all);
  return all;
}

}  // namespace muslin
