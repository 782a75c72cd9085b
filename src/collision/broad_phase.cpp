#include "collision/broad_phase.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/broad_phase.cpp"
#include <hwy/foreach_target.h>

#include "base/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace muslin::HWY_NAMESPACE {

/// A joined patch cannot touch itself while its normals lie within this distance of each other,
/// about 100 degrees (Volino and Magnenat-Thalmann 1994).
constexpr float harmless_spread = 1.5F;

HWY_INLINE bool meet(const MovingBox& a, const MovingBox& b) {
  const auto beyond = [](const MovingBox& first, const MovingBox& second) HWY_ATTR {
    return hn::And(load(first.low[0]) > load(second.high[0]),
                   load(first.low[1]) > load(second.high[1]));
  };
  return hn::AllFalse(PointTag(), hn::Or(beyond(a, b), beyond(b, a)));
}

/// A bit for each feature whose box meets another, given by time and axis.
HWY_INLINE unsigned meeting(const Features& features, const auto& low, const auto& high) {
  unsigned bits = 0;
  for (int lane = 0; lane < batch_size; lane += width) {
    Mask apart = hn::FirstN(Tag(), 0);
    HWY_UNROLL(3) for (int axis = 0; axis < 3; ++axis) {
      apart = hn::Or(apart, hn::And(load(features.low[0][axis], lane) > all(high(0, axis)),
                                    load(features.low[1][axis], lane) > all(high(1, axis))));
      apart = hn::Or(apart, hn::And(load(features.high[0][axis], lane) < all(low(0, axis)),
                                    load(features.high[1][axis], lane) < all(low(1, axis))));
    }
    bits |= bits_of(hn::Not(apart)) << lane;
  }
  return bits & ((1U << features.size) - 1);
}

HWY_INLINE unsigned meeting(const Features& features, const MovingBox& box) {
  const auto along = [](const Float3& a, int axis) { return std::array{a.x, a.y, a.z}[axis]; };
  return meeting(
      features, [&](int time, int axis) { return along(box.low[time], axis); },
      [&](int time, int axis) { return along(box.high[time], axis); });
}

/// Those that also share no point with one vertex or edge.
HWY_INLINE unsigned meeting(const Features& features, const Features& others, int other) {
  unsigned bits = meeting(
      features, [&](int time, int axis) { return others.low[time][axis][other]; },
      [&](int time, int axis) { return others.high[time][axis][other]; });
  const hn::RebindToSigned<Tag> tag;
  for (int lane = 0; lane < batch_size && bits != 0; lane += width) {
    auto shared = hn::FirstN(tag, 0);
    HWY_UNROLL(6) for (int i = 0; i < 6; ++i) {
      shared = hn::Or(shared, hn::LoadU(tag, &features.points[i / 2][lane]) ==
                                  hn::Set(tag, others.points[i % 2][other]));
    }
    bits &= ~(bits_of(hn::RebindMask(Tag(), shared)) << lane);
  }
  return bits;
}

struct Placed {
  const Cluster& cluster;
  const MovingBox& box;
};

HWY_INLINE Placed placed(const ClusterTree& tree, int cluster) {
  return {tree.clusters[cluster], tree.nodes[tree.leaves[cluster]].box};
}

/// Calls visit(index, cluster) for those of a tree that one cluster may touch, from `first` on.
HWY_INLINE void for_each_in(const Trees& trees, const ClusterTree& tree, int first,
                            const Placed& own, const auto& visit, bool only_stale = false) {
  const auto is_harmless = [&](const Cluster& other, int other_index) {
    if (other.body != own.cluster.body) return false;
    if (!trees.bodies[other.body].self_contact) return true;
    if (!trees.skips_smooth_patches || (other.has_border && own.cluster.has_border)) return false;
    const Float3 turn = other.axis - own.cluster.axis;
    return std::sqrt(dot(turn, turn)) + other.spread + own.cluster.spread < harmless_spread &&
           std::ranges::binary_search(own.cluster.neighbours, other_index);
  };
  for (int at = 0; at < count(tree.nodes);) {
    const ClusterTree::Node& node = tree.nodes[at];
    if (node.last_cluster < first || (only_stale && !node.is_stale) || !meet(node.box, own.box)) {
      at = node.end;
    } else if (node.end == ++at) {
      const Cluster& other = tree.clusters[node.last_cluster];
      if (!is_harmless(other, node.last_cluster)) visit(node.last_cluster, Placed{other, node.box});
    }
  }
}

/// Visits the clusters that one of cloth may touch, perhaps itself.
HWY_INLINE void for_each_partner(const Trees& trees, int index, const auto& visit,
                                 bool only_stale = false) {
  const Placed own = placed(trees.cloth, index);
  for (const ClusterTree* tree : {&trees.cloth, &trees.colliders}) {
    if (tree == &trees.cloth && !trees.cloth_meets_cloth) continue;
    for_each_in(
        trees, *tree, tree == &trees.cloth ? index : 0, own,
        [&](int /*index*/, const Placed& other) HWY_ATTR { visit(own, other); }, only_stale);
  }
}

HWY_INLINE void add_vertex_faces(const Placed& with_corners, const Placed& with_faces,
                                 Overlaps& overlaps) {
  const Features& faces = with_faces.cluster.faces;
  for (const Features& corners : with_corners.cluster.corners) {
    for (const int i : Bits{meeting(corners, with_faces.box)}) {
      for (const int j : Bits{meeting(faces, corners, i)}) {
        overlaps.vertex_faces.push_back(
            {corners.points[0][i], faces.points[0][j], faces.points[1][j], faces.points[2][j]});
      }
    }
  }
}

HWY_INLINE void add_edge_pairs(const Placed& own, const Placed& other, Overlaps& overlaps) {
  for (const Features& first : own.cluster.edges) {
    const Bits near{meeting(first, other.box)};
    for (const Features& second : other.cluster.edges) {
      if (&own.cluster == &other.cluster && &second < &first) continue;
      for (const int i : near) {
        const unsigned later = &first == &second ? ~0U << i : ~0U;
        for (const int j : Bits{meeting(second, first, i) & later}) {
          overlaps.edge_pairs.push_back(
              {first.points[0][i], first.points[1][i], second.points[0][j], second.points[1][j]});
        }
      }
    }
  }
}

HWY_INLINE void add_overlaps(const Placed& earlier, const Placed& later, Overlaps& overlaps) {
  add_vertex_faces(earlier, later, overlaps);
  if (&earlier.cluster != &later.cluster) add_vertex_faces(later, earlier, overlaps);
  add_edge_pairs(earlier, later, overlaps);
}

HWY_FLATTEN void overlaps_of(const Trees& trees, int cluster, bool only_stale, Overlaps& overlaps) {
  for_each_partner(
      trees, cluster,
      [&](const Placed& own, const Placed& other) HWY_ATTR { add_overlaps(own, other, overlaps); },
      only_stale);
}

HWY_FLATTEN void new_overlaps_of(const Trees& trees, const ClusterTree& tree, int cluster,
                                 Overlaps& overlaps) {
  const bool is_cloth = &tree == &trees.cloth;
  if (is_cloth) overlaps_of(trees, cluster, false, overlaps);
  if (is_cloth && !trees.cloth_meets_cloth) return;
  const Placed own = placed(tree, cluster);
  for_each_in(trees, trees.cloth, 0, own, [&](int index, const Placed& other) HWY_ATTR {
    if (!other.cluster.changed && (!is_cloth || index < cluster)) {
      add_overlaps(other, own, overlaps);
    }
  });
}

HWY_INLINE void add_edges_at_faces(const Placed& with_edges, const Placed& with_faces,
                                   std::vector<EdgeAndFace>& pairs) {
  const Features& faces = with_faces.cluster.faces;
  for (const Features& edges : with_edges.cluster.edges) {
    for (const int i : Bits{meeting(edges, with_faces.box)}) {
      for (const int j : Bits{meeting(faces, edges, i)}) {
        pairs.push_back(
            {{edges.points[0][i], edges.points[1][i]}, with_faces.cluster.triangles[j]});
      }
    }
  }
}

HWY_FLATTEN void edges_at_faces(const Trees& trees, int cluster, std::vector<EdgeAndFace>& pairs) {
  for_each_partner(trees, cluster, [&](const Placed& own, const Placed& other) HWY_ATTR {
    add_edges_at_faces(own, other, pairs);
    if (&own.cluster != &other.cluster) add_edges_at_faces(other, own, pairs);
  });
}

/// A bit for each triangle that a segment passes through.
HWY_INLINE unsigned pierced(const Features& faces, std::span<const Float3> positions, Float3 from,
                            Float3 to) {
  unsigned bits = 0;
  for (int lane = 0; lane < batch_size; lane += width) {
    const Vectors a = gather(positions, faces.points[0], lane) - all(from);
    const Vectors b = gather(positions, faces.points[1], lane) - all(from);
    const Vectors c = gather(positions, faces.points[2], lane) - all(from);
    const Vectors way = all(to - from);
    const Vectors normal = cross(b - a, c - a);
    const Floats side = dot(a, normal);
    const auto passes = [&](const Vectors& first, const Vectors& second)
                            HWY_ATTR { return dot(way, cross(first, second)) * side >= all(0); };
    bits |= bits_of(hn::And(hn::And(side * dot(a - way, normal) < all(0), passes(a, b)),
                            hn::And(passes(b, c), passes(c, a))))
            << lane;
  }
  return bits;
}

HWY_FLATTEN void piercings_at(const Trees& trees, int cluster, std::span<const Float3> positions,
                              std::vector<EdgeAndFace>& pairs) {
  const auto test = [&](const Placed& with_edges, const Placed& with_faces) HWY_ATTR {
    const Features& faces = with_faces.cluster.faces;
    for (const Features& edges : with_edges.cluster.edges) {
      for (const int i : Bits{meeting(edges, with_faces.box)}) {
        const unsigned near = meeting(faces, edges, i);
        if (near == 0) continue;
        const std::array ends{edges.points[0][i], edges.points[1][i]};
        for (const int j :
             Bits{near & pierced(faces, positions, positions[ends[0]], positions[ends[1]])}) {
          pairs.push_back({ends, with_faces.cluster.triangles[j]});
        }
      }
    }
  };
  for_each_partner(trees, cluster, [&](const Placed& own, const Placed& other) HWY_ATTR {
    test(own, other);
    if (&own.cluster != &other.cluster) test(other, own);
  });
}

}  // namespace muslin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muslin {

HWY_EXPORT(overlaps_of);
HWY_EXPORT(new_overlaps_of);
HWY_EXPORT(edges_at_faces);
HWY_EXPORT(piercings_at);

Trees trees_of(const Surfaces& surfaces, const std::vector<bool>& left_out) {
  std::array<std::vector<int>, 2> triangles;
  for (int index = 0; index < count(surfaces.mesh.triangles); ++index) {
    if (!left_out.empty() && left_out[surfaces.body_of[surfaces.mesh.triangles[index][0]]]) {
      continue;
    }
    triangles[index < surfaces.cloth_triangles ? 0 : 1].push_back(index);
  }
  return {.cloth = cluster_tree(surfaces, triangles[0]),
          .colliders = cluster_tree(surfaces, triangles[1]),
          .bodies = surfaces.bodies,
          .cloth_meets_cloth = surfaces.cloth_meets_cloth()};
}

void find_overlaps(const Trees& trees, int cluster, Overlaps& overlaps) {
  HWY_DYNAMIC_DISPATCH(overlaps_of)(trees, cluster, false, overlaps);
}

void find_stale_overlaps(const Trees& trees, int cluster, Overlaps& overlaps) {
  const bool is_stale = trees.cloth.nodes[trees.cloth.leaves[cluster]].is_stale;
  HWY_DYNAMIC_DISPATCH(overlaps_of)(trees, cluster, !is_stale, overlaps);
}

void find_new_overlaps(const Trees& trees, const ClusterTree& tree, int cluster,
                       Overlaps& overlaps) {
  HWY_DYNAMIC_DISPATCH(new_overlaps_of)(trees, tree, cluster, overlaps);
}

void find_edges_at_faces(const Trees& trees, int cluster, std::vector<EdgeAndFace>& pairs) {
  HWY_DYNAMIC_DISPATCH(edges_at_faces)(trees, cluster, pairs);
}

void find_piercings(const Trees& trees, int cluster, std::span<const Float3> positions,
                    std::vector<EdgeAndFace>& pairs) {
  HWY_DYNAMIC_DISPATCH(piercings_at)(trees, cluster, positions, pairs);
}

}  // namespace muslin
#endif
