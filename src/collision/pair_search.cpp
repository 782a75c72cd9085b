#include "collision/pair_search.hpp"

#include <cassert>
#include <cmath>
#include <limits>
#include <utility>

namespace muslin {
namespace {

/// Of a coordinate, with room for the few sums that a box takes.
constexpr double rounding = 8 * std::numeric_limits<float>::epsilon();

Box3 box_at_end(const MovingBox& box) { return {widened(box.low[1]), widened(box.high[1])}; }

Box3 box_at_end(const Features& features, int lane) {
  const auto corner = [&](const Features::Coordinates& own) {
    return Vec3{own[0][lane], own[1][lane], own[2][lane]};
  };
  return {corner(features.low[1]), corner(features.high[1])};
}

}  // namespace

Vec3 origin_near(std::span<const Vec3> points) {
  constexpr double unit = 8;  // m
  const Vec3 middle = centre(bounds(points)) / unit;
  return unit * Vec3{std::round(middle.x), std::round(middle.y), std::round(middle.z)};
}

PairSearch::PairSearch(const Surfaces& surfaces)
    : surfaces_(surfaces), trees_(trees_of(surfaces)), triangles_at_(triangles_at(surfaces.mesh)) {
  paths_.fill(std::vector<Float3>(surfaces.mesh.positions.size()));
}

void PairSearch::fit(std::span<const Vec3> from, std::span<const Vec3> to, double reach) {
  assert(from.size() == paths_[0].size() && to.size() == paths_[1].size());
  origin_ = origin_near(from.first(surfaces_.cloth_points));
  const auto margin = static_cast<float>(reach / 2);
  bool colliders_moved = std::exchange(collider_margin_, margin) != margin;
  float farthest = 0;
  for (int time = 0; time < 2; ++time) {
    for (int point = 0; point < count(from); ++point) {
      const Float3 place = narrowed((time == 0 ? from : to)[point] - origin_);
      const bool moved = std::exchange(paths_[time][point], place) != place;
      if (surfaces_.is_cloth(point)) {
        farthest = std::max(farthest, dot(place, place));
      } else {
        colliders_moved = colliders_moved || moved;
      }
    }
  }
  // Only coordinates as large as the cloth's decide whether a box meets one of cloth. So the
  // cloth's margin can hold the rounding of both sides.
  refit(trees_.cloth, {paths_[0], paths_[1]}, margin + rounding * (std::sqrt(farthest) + reach));
  if (colliders_moved) refit(trees_.colliders, {paths_[0], paths_[1]}, margin);
}

void PairSearch::colliders_near(Vec3 point, const double& radius,
                                const std::function<void(int triangle)>& visit) const {
  const std::vector<ClusterTree::Node>& nodes = trees_.colliders.nodes;
  assert(!nodes.empty());
  const Vec3 local = point - origin_;
  const auto distance_to = [&](int node) { return distance(box_at_end(nodes[node].box), local); };
  const auto is_near = [&](double away) {
    return away <= radius + rounding * (norm(local) + radius);
  };
  const auto search = [&](const auto& deeper, int node) -> void {
    if (nodes[node].end == node + 1) {
      const Cluster& leaf = trees_.colliders.clusters[nodes[node].last_cluster];
      for (int lane = 0; lane < leaf.faces.size; ++lane) {
        if (is_near(distance(box_at_end(leaf.faces, lane), local))) visit(leaf.triangles[lane]);
      }
      return;
    }
    const int second = nodes[node + 1].end;
    std::array children{std::pair{distance_to(node + 1), node + 1},
                        std::pair{distance_to(second), second}};
    if (children[1] < children[0]) std::swap(children[0], children[1]);
    for (const auto& [away, child] : children) {
      if (is_near(away)) deeper(deeper, child);
    }
  };
  search(search, 0);
}

int PairSearch::triangle_with(std::span<const int> points) const {
  const std::vector<int>& around = triangles_at_[points[0]];
  const auto found = std::ranges::find_if(around, [&](int index) {
    const Triangle& corners = surfaces_.mesh.triangles[index];
    return std::ranges::all_of(points,
                               [&](int point) { return std::ranges::count(corners, point) > 0; });
  });
  assert(found != around.end());
  return *found;
}

}  // namespace muslin
