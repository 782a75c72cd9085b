#include "collision/pair_search.hpp"

#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>

#include "collision/narrow_phase.hpp"

namespace muslin {
namespace {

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
    : surfaces_(surfaces),
      trees_(trees_of(surfaces)),
      glances_(surfaces),
      triangles_at_(triangles_at(surfaces.mesh)) {
  paths_.fill(std::vector<Float3>(surfaces.mesh.positions.size()));
  clusters_.resize(surfaces.mesh.triangles.size());
  for (const ClusterTree* tree : {&trees_.cloth, &trees_.colliders}) {
    for (int index = 0; index < count(tree->clusters); ++index) {
      const Cluster& cluster = tree->clusters[index];
      for (int i = 0; i < cluster.faces.size; ++i) clusters_[cluster.triangles[i]] = index;
    }
  }
}

void PairSearch::fit(std::span<const Vec3> from, std::span<const Vec3> to, double reach) {
  assert(from.size() == paths_[0].size() && to.size() == paths_[1].size());
  forget_changes();
  origin_ = origin_near(from.first(surfaces_.cloth_points));
  const auto margin = static_cast<float>(reach / 2);
  const auto set_path = [&](int point) {
    const std::array path{narrowed(from[point] - origin_), narrowed(to[point] - origin_)};
    return std::array{std::exchange(paths_[0][point], path[0]),
                      std::exchange(paths_[1][point], path[1])} != path;
  };
  float farthest = 0;
  for (int point = 0; point < surfaces_.cloth_points; ++point) {
    set_path(point);
    for (const auto& places : paths_) {
      farthest = std::max(farthest, dot(places[point], places[point]));
    }
  }
  std::vector<int> moved;
  for (int point = surfaces_.cloth_points; point < count(from); ++point) {
    if (set_path(point)) moved.push_back(point);
  }

  // Only coordinates as large as the cloth's decide whether a box meets one of cloth. So the
  // cloth's margin can hold the rounding of both sides.
  cloth_margin_ = margin + static_cast<float>(float_rounding * (std::sqrt(farthest) + reach));
  const bool margin_is_new = std::exchange(collider_margin_, margin) != margin;
  const auto list_all = [](const ClusterTree& tree, std::vector<int>& clusters) {
    clusters.resize(tree.clusters.size());
    std::iota(clusters.begin(), clusters.end(), 0);
  };
  list_all(trees_.cloth, changed_[0]);
  if (margin_is_new || moved.size() > trees_.colliders.clusters.size()) {
    list_all(trees_.colliders, changed_[1]);
  } else {
    note_changes(moved);
  }
  refit_changes();
}

void PairSearch::note_changes(std::span<const int> points) {
  for (const int point : points) {
    const bool is_cloth = surfaces_.is_cloth(point);
    for (const int triangle : triangles_at_[point]) {
      Cluster& cluster = (is_cloth ? trees_.cloth : trees_.colliders).clusters[clusters_[triangle]];
      if (std::exchange(cluster.changed, true)) continue;
      changed_[is_cloth ? 0 : 1].push_back(clusters_[triangle]);
    }
  }
}

void PairSearch::refit_changes() {
  refit(trees_.cloth, changed_[0], {paths_[0], paths_[1]}, cloth_margin_);
  refit(trees_.colliders, changed_[1], {paths_[0], paths_[1]}, collider_margin_);
}

void PairSearch::forget_changes() {
  for (const int cluster : changed_[0]) trees_.cloth.clusters[cluster].changed = false;
  for (const int cluster : changed_[1]) trees_.colliders.clusters[cluster].changed = false;
  changed_ = {};
  is_redirected_ = false;
}

void PairSearch::redirect(std::span<const int> points, std::span<const Vec3> to) {
  forget_changes();
  is_redirected_ = true;
  for (const int point : points) paths_[1][point] = narrowed(to[point] - origin_);
  note_changes(points);
  refit_changes();
}

int PairSearch::searched_clusters() const {
  return is_redirected_ ? count(changed_[0]) + count(changed_[1]) : count(trees_.cloth.clusters);
}

/// They last until this thread's next call.
const Overlaps& PairSearch::overlaps_at(int first, int end) const {
  thread_local Overlaps overlaps;
  overlaps.vertex_faces.clear();
  overlaps.edge_pairs.clear();
  for (int i = first; i < end; ++i) {
    if (!is_redirected_) {
      find_overlaps(trees_, i, overlaps);
    } else if (i < count(changed_[0])) {
      find_new_overlaps(trees_, trees_.cloth, changed_[0][i], overlaps);
    } else {
      find_new_overlaps(trees_, trees_.colliders, changed_[1][i - count(changed_[0])], overlaps);
    }
  }
  drop_parted(overlaps, {paths_[0], paths_[1]}, 2 * collider_margin_);
  return overlaps;
}

void PairSearch::colliders_near(Vec3 point, const double& radius,
                                const std::function<void(int triangle)>& visit) const {
  const std::vector<ClusterTree::Node>& nodes = trees_.colliders.nodes;
  assert(!nodes.empty());
  const Vec3 local = point - origin_;
  const auto distance_to = [&](int node) { return distance(box_at_end(nodes[node].box), local); };
  const auto is_near = [&](double away) {
    return away <= radius + float_rounding * (norm(local) + radius);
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

void PairSearch::colliders_along(Vec3 from, Vec3 to,
                                 const std::function<void(int triangle)>& visit) const {
  const Box3 own = bounds(std::array{from - origin_, to - origin_});
  const auto meets = [&](const Box3& box) {
    return box.low.x <= own.high.x && box.low.y <= own.high.y && box.low.z <= own.high.z &&
           box.high.x >= own.low.x && box.high.y >= own.low.y && box.high.z >= own.low.z;
  };
  const std::vector<ClusterTree::Node>& nodes = trees_.colliders.nodes;
  for (int at = 0; at < count(nodes);) {
    const ClusterTree::Node& node = nodes[at];
    if (!meets(box_at_end(node.box))) {
      at = node.end;
    } else if (node.end == ++at) {
      const Cluster& leaf = trees_.colliders.clusters[node.last_cluster];
      for (int lane = 0; lane < leaf.faces.size; ++lane) {
        if (meets(box_at_end(leaf.faces, lane))) visit(leaf.triangles[lane]);
      }
    }
  }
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
