// Fits the boxes and the normal cones of a tree of clusters to the points' paths.
#include "base/parallel.hpp"
#include "base/team.hpp"
#include "collision/broad_phase.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/refit.cpp"
#include <hwy/foreach_target.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

template <int Points>
HWY_INLINE void fit(Features& features, const Paths& paths, float margin) {
  for (int lane = 0; lane < batch_size; lane += width) {
    for (int time = 0; time < 2; ++time) {
      Vectors low = gather(paths[time], features.points[0], lane);
      Vectors high = low;
      HWY_UNROLL(2) for (int i = 1; i < Points; ++i) {
        const Vectors own = gather(paths[time], features.points[i], lane);
        low = {hn::Min(low.x, own.x), hn::Min(low.y, own.y), hn::Min(low.z, own.z)};
        high = {hn::Max(high.x, own.x), hn::Max(high.y, own.y), hn::Max(high.z, own.z)};
      }
      store(low - all({margin, margin, margin}), features.low[time], lane);
      store(high + all({margin, margin, margin}), features.high[time], lane);
    }
  }
}

HWY_FLATTEN void fit_cone(Cluster& cluster, const Paths& paths) {
  std::array<Vectors, 2 * batch_size / width> normals;
  Vectors sum = all(Float3{});
  for (int i = 0; i < count(normals); ++i) {
    const auto corner = [&](int k) HWY_ATTR {
      return gather(paths[i % 2], cluster.faces.points[k], i / 2 * width);
    };
    const Vectors origin = corner(0);
    normals[i] = normalized(cross(corner(1) - origin, corner(2) - origin));
    sum = sum + normals[i];
  }
  const Vectors axis = normalized(
      {hn::SumOfLanes(Tag(), sum.x), hn::SumOfLanes(Tag(), sum.y), hn::SumOfLanes(Tag(), sum.z)});
  Floats least = all(1);
  for (const Vectors& normal : normals) least = hn::Min(least, dot(normal, axis));
  cluster.axis = {hn::GetLane(axis.x), hn::GetLane(axis.y), hn::GetLane(axis.z)};
  cluster.spread = std::sqrt(2 - 2 * hn::GetLane(hn::MinOfLanes(Tag(), least)));
}

HWY_FLATTEN void fit_cluster(Cluster& cluster, const Paths& paths, float margin, MovingBox& box) {
  fit<3>(cluster.faces, paths, margin);
  for (Features& edges : cluster.edges) fit<2>(edges, paths, margin);
  for (Features& corners : cluster.corners) fit<1>(corners, paths, margin);
  const Point padding = load(Float3{margin, margin, margin});
  for (int time = 0; time < 2; ++time) {
    Point low = load(paths[time][cluster.faces.points[0][0]]);
    Point high = low;
    for (const Batched<int>& points : cluster.faces.points) {
      for (const int point : points) {
        low = hn::Min(low, load(paths[time][point]));
        high = hn::Max(high, load(paths[time][point]));
      }
    }
    store(low - padding, box.low[time]);
    store(high + padding, box.high[time]);
  }
}

void fit_nodes(std::vector<ClusterTree::Node>& nodes, bool only_stale) {
  for (int index = count(nodes) - 1; index >= 0; --index) {
    if (nodes[index].end == index + 1) continue;
    nodes[index].is_stale = nodes[index + 1].is_stale || nodes[nodes[index + 1].end].is_stale;
    if (only_stale && !nodes[index].is_stale) continue;
    const MovingBox& a = nodes[index + 1].box;
    const MovingBox& b = nodes[nodes[index + 1].end].box;
    for (int time = 0; time < 2; ++time) {
      store(hn::Min(load(a.low[time]), load(b.low[time])), nodes[index].box.low[time]);
      store(hn::Max(load(a.high[time]), load(b.high[time])), nodes[index].box.high[time]);
    }
  }
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(fit_cluster);
HWY_EXPORT(fit_cone);
HWY_EXPORT(fit_nodes);

namespace {

void refit_leaves(ClusterTree& tree, const Paths& paths, float margin, bool only_stale) {
  share_out_runs(count(tree.clusters), 128, [&](int first, int end) {
    for (int i = first; i < end; ++i) {
      ClusterTree::Node& leaf = tree.nodes[tree.leaves[i]];
      if (only_stale && !leaf.is_stale) continue;
      HWY_DYNAMIC_DISPATCH(fit_cluster)(tree.clusters[i], paths, margin, leaf.box);
      HWY_DYNAMIC_DISPATCH(fit_cone)(tree.clusters[i], paths);
    }
  });
  HWY_DYNAMIC_DISPATCH(fit_nodes)(tree.nodes, only_stale);
}

}  // namespace

void refit(ClusterTree& tree, const Paths& paths, float margin) {
  refit_leaves(tree, paths, margin, false);
}

void refit_stale(ClusterTree& tree, const Paths& paths, float margin) {
  refit_leaves(tree, paths, margin, true);
}

void refit(ClusterTree& tree, std::span<const int> clusters, const Paths& paths, float margin) {
  if (clusters.empty()) return;
  parallel_for(count(clusters), 256, [&](int index) {
    const int i = clusters[index];
    HWY_DYNAMIC_DISPATCH(fit_cluster)
    (tree.clusters[i], paths, margin, tree.nodes[tree.leaves[i]].box);
  });
  HWY_DYNAMIC_DISPATCH(fit_nodes)(tree.nodes, false);
}

}  // namespace muslin
#endif
