#include "solvers/realtime/contact/pair_list.hpp"

#include <algorithm>
#include <numeric>

#include "base/statistics.hpp"
#include "collision/pair_search.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

// A point that accelerates as it would fall strays by a millimetre in a drive.
constexpr float thickest_skin = 1e-3F;  // m
constexpr float skin_share = 0.15F;     // Of the spacing, so that neighbours are not listed.
constexpr float allowed_stray = 1.5F;   // Skins: a pair has two, and seldom do both sides stray.

constexpr float seam = 1e-3F;  // Of the range: sides so near at rest are joined, if not by edges.

void for_each_point_of(const Trees& trees, const auto& visit) {
  for (const ClusterTree* tree : {&trees.cloth, &trees.colliders}) {
    for (int index = 0; index < count(tree->clusters); ++index) {
      std::array<int, 3 * batch_size> points{};
      for (int i = 0; i < count(points); ++i) {
        points[i] = tree->clusters[index].faces.points[i % 3][i / 3];
      }
      std::ranges::sort(points);
      std::for_each(points.begin(), std::unique(points.begin(), points.end()),
                    [&](int point) { visit(point, tree->leaves[index]); });
    }
  }
}

/// A crease that is closed at rest is still held open by half the gap, which costs only a little
/// bending. But the corners of a sliver cannot part.
std::vector<float> least_ranges_of(const Surfaces& surfaces) {
  std::vector<float> ranges(surfaces.cloth_points);
  for (int i = 0; i < surfaces.cloth_points; ++i) ranges[i] = surfaces.materials[i].gap / 2;
  for (const Triangle& own : std::span(surfaces.mesh.triangles).first(surfaces.cloth_triangles)) {
    const auto [a, b, c] = gather(surfaces.mesh.positions, own);
    const float half_height =
        norm(area_vector({a, b, c})) / std::max({norm(a - b), norm(b - c), norm(c - a)});
    for (const int corner : own) ranges[corner] = std::min(ranges[corner], half_height);
  }
  return ranges;
}

const Candidate* find_in(const std::vector<Candidate>& sorted, const Quartet& points) {
  const auto found = std::ranges::lower_bound(sorted, points, {}, &Candidate::points);
  return found != sorted.end() && found->points == points ? &*found : nullptr;
}

}  // namespace

PairList::PairList(const Surfaces& surfaces, const Solids& solids, std::span<const int> rigids_at)
    : surfaces_(surfaces),
      solids_(solids),
      is_loose_(rigids_at.size()),
      trees_(trees_of(surfaces, solids.bodies())),
      glances_(surfaces),
      first_leaves_(surfaces.mesh.positions.size() + 1),
      shares_((count(trees_.cloth.clusters) + clusters_in_share - 1) / clusters_in_share),
      ends_(surfaces.mesh.positions.size()),
      has_strayed_(ends_.size()),
      strays_(runs_for(count(ends_))) {
  const Mesh& mesh = surfaces.mesh;
  const Vec3 origin = origin_near(std::span(mesh.positions).first(surfaces.cloth_points));
  for (const Vec3 point : mesh.positions) rest_.push_back(narrowed(point - origin));
  std::vector<double> areas;
  for (const Triangle& triangle : std::span(mesh.triangles).first(surfaces.cloth_triangles)) {
    areas.push_back(norm(area_vector(gather(mesh.positions, triangle))));
  }
  spacing_ = std::sqrt(2 * quantile(areas, 0.5));
  skin_ = std::min(skin_share * spacing_, thickest_skin);
  for (const ContactMaterial& own : std::span(surfaces.materials).first(surfaces.cloth_points)) {
    widest_range_ = std::max<float>(widest_range_, own.gap);
  }
  reach_ = {surfaces.cloth_points, static_cast<float>(surfaces.widest_gap()) + 2 * skin_,
            widest_range_ + 2 * skin_};
  for (int point = 0; point < count(rigids_at); ++point) {
    if (rigids_at[point] < 0 || !solids.bodies()[surfaces.body_of[point]]) continue;
    is_loose_[point] = 1;
    has_loose_solids_ = true;
  }
  least_ranges_ = least_ranges_of(surfaces);
  trees_.skips_smooth_patches = true;
  paths_.fill(std::vector<Float3>(ends_.size(), {.x = INFINITY}));

  for_each_point_of(trees_, [&](int point, int /*leaf*/) { ++first_leaves_[point]; });
  std::partial_sum(first_leaves_.begin(), first_leaves_.end(), first_leaves_.begin());
  leaves_.resize(first_leaves_.back());
  for_each_point_of(trees_, [&](int point, int leaf) { leaves_[--first_leaves_[point]] = leaf; });

  constexpr int room = 2 * room_for_touches;
  for (Share& share : shares_) {
    share.overlaps.vertex_faces.reserve(room);
    share.overlaps.edge_pairs.reserve(room);
    for (std::vector<Candidate>& own : share.candidates) own.reserve(room);
    for (std::vector<Candidate>& own : share.remembered) own.reserve(room_for_touches);
    share.touches.batches.reserve(room_for_touches / batch_size);
    share.touches.sources.reserve(room_for_touches);
  }
  for (std::vector<int>& own : strays_) own.reserve(run_length);
}

void PairList::begin(float duration, std::span<const Exemption> exemptions,
                     std::span<const int> tangled) {
  tangled_ = tangled;
  duration_ = duration;
  exemptions_ = exemptions;
  lists_all_ = true;
}

/// Sets the round's ends, and new paths for the points that need them. Returns whether any do.
bool PairList::follow_paths(const Particles& particles, Round round) {
  const float share = (round.time + round.length()) / duration_;
  const float limit = square(allowed_stray * skin_);
  for_each_run(count(ends_), [&](Run run) {
    std::vector<int>& strays = strays_[run.index];
    for (const int point : strays) has_strayed_[point] = 0;
    strays.clear();
    for (int i = run.first; i < run.end; ++i) {
      const Float3 velocity = particles.velocities[i];
      ends_[i] = particles.points[i] + round.length() * velocity;
      const Float3 stray = ends_[i] - paths_[0][i] - share * (paths_[1][i] - paths_[0][i]);
      if (!lists_all_ && dot(stray, stray) < limit && is_loose_[i] == 0) continue;
      const Float3 start = particles.points[i] - round.time * velocity;
      const Float3 end = start + duration_ * velocity;
      if (start == paths_[0][i] && end == paths_[1][i]) continue;
      paths_[0][i] = start;
      paths_[1][i] = end;
      has_strayed_[i] = 1;
      strays.push_back(i);
    }
  });
  return lists_all_ || std::ranges::any_of(strays_, [](const auto& own) { return !own.empty(); });
}

void PairList::refit_trees() {
  if (!trees_.cloth_meets_cloth && trees_.colliders.nodes.empty()) return;
  for (ClusterTree* tree : {&trees_.cloth, &trees_.colliders}) {
    for (ClusterTree::Node& node : tree->nodes) node.is_stale = false;
  }
  for (const std::vector<int>& strays : strays_) {
    for (const int point : strays) {
      ClusterTree& tree = surfaces_.is_cloth(point) ? trees_.cloth : trees_.colliders;
      for (int i = first_leaves_[point]; i < first_leaves_[point + 1]; ++i) {
        tree.nodes[leaves_[i]].is_stale = true;
      }
    }
  }
  const Paths paths{paths_[0], paths_[1]};
  refit_stale(trees_.cloth, paths, reach_.within_cloth / 2);
  refit_stale(trees_.colliders, paths, reach_.to_colliders - reach_.within_cloth / 2);
}

bool PairList::has_strayed(const Quartet& points) const {
  return lists_all_ || (has_strayed_[points[0]] | has_strayed_[points[1]] |
                        has_strayed_[points[2]] | has_strayed_[points[3]]) != 0;
}

void PairList::drop_strays(Share& share) const {
  for (std::vector<Candidate>& own : share.remembered) own.clear();
  for_each_source(share, [&](int /*index*/, int list, const Candidate& own) {
    if (has_strayed(own.points)) share.remembered[list].push_back(own);
  });
  for (std::vector<Candidate>& own : share.remembered) {
    std::ranges::sort(own, {}, &Candidate::points);
  }
  for (std::vector<Candidate>& own : share.candidates) {
    if (lists_all_) own.clear();
    std::erase_if(own, [&](const Candidate& candidate) { return has_strayed(candidate.points); });
  }
}

/// Of their range. Edges of cloth that hardly move keep less, so layers that lie flat rest on their
/// vertices alone, which are a quarter of the pairs.
float PairList::share_for_edges(const Candidate& edges) const {
  constexpr float share = 0.7F;
  constexpr float slow = 3 * easing_speed;
  if (edges.is_creased || !surfaces_.is_cloth(std::ranges::max(edges.points))) return 1;
  const auto is_slow = [&](int point) {
    const Float3 way = paths_[1][point] - paths_[0][point];
    return dot(way, way) < square(slow * duration_);
  };
  return std::ranges::all_of(edges.points, is_slow) ? share : 1;
}

/// Completes the new candidates of a list, which begin at `first`.
void PairList::describe(int list, int first, Share& share) const {
  std::vector<Candidate>& candidates = share.candidates[list];
  const std::span<Candidate> added = std::span(candidates).subspan(first);
  for (Candidate& own : added) {
    const auto is_crossed = [&](int point) {
      return surfaces_.is_cloth(point) && tangled_[point] > 0;
    };
    if ((list != solid_list &&
         is_exempt(surfaces_, own.points, first_side_of(list), exemptions_)) ||
        std::ranges::all_of(own.points, is_crossed)) {
      continue;
    }
    const ContactMaterial& a = surfaces_.materials[own.points[0]];
    const ContactMaterial& b = surfaces_.materials[own.points[3]];
    own.full_range = range_between(a, b);
    own.friction = friction_between(a, b);
  }
  if (list != solid_list) {
    limit_ranges(static_cast<PairKind>(list), rest_, surfaces_.body_of, added);
  }
  const auto is_dropped = [&](const Candidate& own) {
    return own.full_range < seam * widest_range_;
  };
  candidates.erase(std::remove_if(candidates.begin() + first, candidates.end(), is_dropped),
                   candidates.end());
  for (Candidate& own : std::span(candidates).subspan(first)) {
    float least = INFINITY;
    for (int i = 0; i < 4 && own.is_creased; ++i) {
      least = std::min(least, least_ranges_[own.points[i]]);
    }
    if (own.is_creased) own.full_range = std::max(own.full_range, least);
    if (list == edge_list) own.full_range *= share_for_edges(own);
    const float distance = std::sqrt(dot(own.separation, own.separation));
    own.range = std::clamp(distance, 0.1F * own.full_range, own.full_range);
    if (distance > 3 * own.full_range && list != solid_list) continue;
    const Candidate* known = find_in(share.remembered[list], own.points);
    if (known == nullptr) known = find_in(inherited_[list], own.points);
    if (known == nullptr) continue;
    const float full_range = own.full_range;
    own = *known;
    if (list == edge_list && !own.is_creased) {
      own.full_range = full_range;
      own.range = std::min(own.range, full_range);
    }
  }
}

void PairList::list_overlaps(std::span<const Float3> points, Share& share) const {
  for (const PairKind kind : {PairKind::vertex_face, PairKind::edge_pair}) {
    std::vector<Quartet>& pairs =
        kind == PairKind::vertex_face ? share.overlaps.vertex_faces : share.overlaps.edge_pairs;
    if (!lists_all_) std::erase_if(pairs, [&](const Quartet& own) { return !has_strayed(own); });
    std::vector<Candidate>& candidates = share.candidates[static_cast<int>(kind)];
    const int first = count(candidates);
    keep_near(kind, pairs, {points, paths_[1]}, reach_, candidates);
    pairs.clear();
    describe(static_cast<int>(kind), first, share);
  }
}

void PairList::relist(int index, std::span<const Float3> points, float time) {
  Share& share = shares_[index];
  drop_strays(share);
  const int first_solid = count(share.candidates[solid_list]);
  const int end = std::min(count(trees_.cloth.clusters), (index + 1) * clusters_in_share);
  for (int cluster = index * clusters_in_share; cluster < end; ++cluster) {
    (lists_all_ ? find_overlaps : find_stale_overlaps)(trees_, cluster, share.overlaps);
    constexpr int fits_the_cache = 512;
    if (count(share.overlaps.edge_pairs) > fits_the_cache) list_overlaps(points, share);
    if (solids_.is_empty()) continue;
    for (const Features& corners : trees_.cloth.clusters[cluster].corners) {
      for (const int vertex : std::span(corners.points[0]).first(corners.size)) {
        const bool is_new = lists_all_ || has_strayed_[vertex] != 0;
        if (!is_new && !has_loose_solids_) continue;
        solids_.keep_near(vertex, {points, paths_[1]}, time, reach_.to_colliders,
                          is_new ? std::span<const char>() : has_strayed_,
                          share.candidates[solid_list]);
      }
    }
  }
  list_overlaps(points, share);
  describe(solid_list, first_solid, share);
}

void PairList::find_touches(const Particles& particles, Round round, Task filled) {
  const bool any_strays = follow_paths(particles, round);
  if (any_strays) refit_trees();
  share_out(count(shares_), [&](int index) {
    Share& share = shares_[index];
    if (any_strays) relist(index, particles.points, round.time);
    share.touches.clear();
    for (const PairKind kind : {PairKind::vertex_face, PairKind::edge_pair}) {
      muslin::find_touches(kind, share.candidates[static_cast<int>(kind)],
                           {particles.points, ends_}, glances_, round, share.touches);
    }
    solids_.find_touches(share.candidates[solid_list], {particles.points, ends_}, round,
                         share.touches);
    filled(index);
  });
  lists_all_ = false;
  for (std::vector<Candidate>& own : inherited_) own.clear();
}

CandidateLists PairList::memory() const {
  CandidateLists touching = inherited_;
  for (const Share& share : shares_) {
    for_each_source(share, [&](int /*index*/, int list, const Candidate& own) {
      touching[list].push_back(own);
    });
  }
  return touching;
}

void PairList::remember(CandidateLists touching) {
  inherited_ = std::move(touching);
  for (std::vector<Candidate>& own : inherited_) std::ranges::sort(own, {}, &Candidate::points);
}

}  // namespace muslin
