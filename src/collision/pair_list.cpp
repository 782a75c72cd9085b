#include "collision/pair_list.hpp"

#include <numeric>
#include <utility>

#include "base/statistics.hpp"
#include "base/team.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

// A point may stray from its path by as far as the fastest goes in this time, within these bounds.
constexpr float skin_time = 2e-3F;      // s
constexpr float thinnest_skin = 0.04F;  // Of the spacing.
constexpr float thickest_skin = 0.15F;
constexpr float allowed_stray = 1.5F;  // Skins: a pair has two, and seldom do both sides stray.

constexpr int clusters_in_share = 64;
constexpr int pairs_in_cluster = 128;  // Room is made for these at the start.
constexpr float seam = 1e-3F;  // Of the range: sides so near at rest are joined, if not by edges.
constexpr std::array kinds{PairKind::vertex_face, PairKind::edge_pair};

}  // namespace

PairList::PairList(const Surfaces& surfaces, const std::vector<bool>& left_out)
    : surfaces_(surfaces), trees_(trees_of(surfaces, left_out)) {
  const Mesh& mesh = surfaces.mesh;
  for (int point = 0; point < count(mesh.positions); ++point) {
    rest_.push_back(narrowed(mesh.positions[point]));
    if (surfaces.is_cloth(point)) continue;
    if (!left_out[surfaces.body_of[point]]) meshed_points_.push_back(point);
    if (!surfaces.body_at(point).shape.is<Plane>()) bounded_points_.push_back(point);
  }
  std::vector<double> areas;
  for (const Triangle& triangle : std::span(mesh.triangles).first(surfaces.cloth_triangles)) {
    areas.push_back(norm(area_vector(gather(mesh.positions, triangle))));
  }
  spacing_ = std::sqrt(2 * quantile(areas, 0.5));
  widest_range_ = surfaces.widest_gap();
  trees_.skips_smooth_patches = true;
  paths_ = {rest_, rest_};
  fitted_paths_.fill(std::vector<Float3>(meshed_points_.size(), {.x = INFINITY}));
  shares_.resize((count(trees_.cloth.clusters) + clusters_in_share - 1) / clusters_in_share);
  constexpr int room = clusters_in_share * pairs_in_cluster;
  for (Share& share : shares_) {
    share.overlaps.vertex_faces.reserve(room);
    share.overlaps.edge_pairs.reserve(room);
    for (std::vector<Candidate>& own : share.candidates) own.reserve(room);
    share.touches.reserve(room);
  }
  crossed_.reserve(room);
}

float PairList::top_speed(const PointMotion& motion) const {
  const auto cloth = motion.velocities.first(surfaces_.cloth_points);
  const Float3 mean = 1.0F / count(cloth) * std::reduce(cloth.begin(), cloth.end());
  float most = 0;
  const auto consider = [&](Float3 own) { most = std::max(most, dot(own - mean, own - mean)); };
  std::ranges::for_each(cloth, consider);
  for (const int point : bounded_points_) consider(motion.velocities[point]);
  return std::sqrt(most);
}

bool PairList::covers(const PointMotion& motion, float age, float step) const {
  if (age + step / 2 > horizon_) return false;
  const float share = (age + step) / horizon_;
  float most = 0;
  for (int i = 0; i < surfaces_.cloth_points; ++i) {
    const Float3 stray = motion.positions[i] + step * motion.velocities[i] - paths_[0][i] -
                         share * (paths_[1][i] - paths_[0][i]);
    most = std::max(most, dot(stray, stray));
  }
  return most < square(allowed_stray * skin_);
}

void PairList::refit_trees(const Paths& paths, float skin) {
  refit(trees_.cloth, paths, widest_range_ / 2 + skin);
  bool moved = false;
  for (int time = 0; time < 2; ++time) {
    for (int i = 0; i < count(meshed_points_); ++i) {
      const Float3 place = paths[time][meshed_points_[i]];
      moved = std::exchange(fitted_paths_[time][i], place) != place || moved;
    }
  }
  if (moved) refit(trees_.colliders, paths, widest_range_ / 2);
}

/// A range of 0 marks a pair that is left out.
void PairList::describe(Candidate& candidate, PairKind kind,
                        std::span<const Exemption> exemptions) const {
  if (is_exempt(candidate.points, kind == PairKind::vertex_face ? 1 : 2, exemptions)) return;
  const ContactMaterial& first = surfaces_.materials[candidate.points[0]];
  const ContactMaterial& second = surfaces_.materials[candidate.points[3]];
  candidate.range = range_between(first, second);
  candidate.friction = friction_between(first, second);
  const auto known = std::ranges::lower_bound(crossed_, candidate.points, {}, &Touch::points);
  if (known != crossed_.end() && known->points == candidate.points) {
    candidate.separation = known->range * known->normal;
  }
}

void PairList::list(Share& share, std::span<const Exemption> exemptions) {
  const Paths paths{paths_[0], paths_[1]};
  for (const PairKind kind : kinds) {
    std::vector<Quartet>& pairs =
        kind == PairKind::vertex_face ? share.overlaps.vertex_faces : share.overlaps.edge_pairs;
    std::vector<Candidate>& candidates = share.candidates[static_cast<int>(kind)];
    const int first = count(candidates);
    keep_near(kind, pairs, paths, widest_range_ + 2 * skin_, candidates);
    pairs.clear();
    const std::span<Candidate> added = std::span(candidates).subspan(first);
    for (Candidate& candidate : added) describe(candidate, kind, exemptions);
    limit_ranges(kind, rest_, surfaces_.body_of, added);
    const auto is_dropped = [&](const Candidate& own) { return own.range < seam * widest_range_; };
    candidates.erase(std::remove_if(candidates.begin() + first, candidates.end(), is_dropped),
                     candidates.end());
  }
}

void PairList::make(const PointMotion& motion, float horizon,
                    std::span<const Exemption> exemptions) {
  horizon_ = horizon;
  for (int i = 0; i < count(rest_); ++i) {
    paths_[0][i] = motion.positions[i];
    paths_[1][i] = motion.positions[i] + horizon * motion.velocities[i];
  }
  skin_ =
      std::clamp(top_speed(motion) * skin_time, thinnest_skin * spacing_, thickest_skin * spacing_);
  crossed_.clear();
  for (const Share& share : shares_) {
    std::ranges::copy_if(share.touches, std::back_inserter(crossed_),
                         [](const Touch& touch) { return touch.gap <= 0; });
  }
  std::ranges::sort(crossed_, {}, &Touch::points);
  refit_trees({paths_[0], paths_[1]}, skin_);
  share_out_runs(count(trees_.cloth.clusters), clusters_in_share, [&](int first, int end) {
    Share& share = shares_[first / clusters_in_share];
    for (std::vector<Candidate>& own : share.candidates) own.clear();
    for (int cluster = first; cluster < end; ++cluster) {
      find_overlaps(trees_, cluster, share.overlaps);
      constexpr int fits_the_cache = 512;
      if (count(share.overlaps.edge_pairs) > fits_the_cache) list(share, exemptions);
    }
    list(share, exemptions);
  });
}

void PairList::forget_touches() {
  for (Share& share : shares_) share.touches.clear();
}

void PairList::touch(std::span<const Float3> ends, Task filled) {
  share_out(count(shares_), [&](int index) {
    Share& share = shares_[index];
    share.touches.clear();
    for (const PairKind kind : kinds) {
      find_touches(kind, share.candidates[static_cast<int>(kind)], ends, share.touches);
    }
    filled(index);
    share.has_crossing =
        std::ranges::any_of(share.touches, [](const Touch& touch) { return touch.gap <= 0; });
  });
}

bool PairList::anything_crosses(std::span<const Float3> positions) {
  horizon_ = 0;
  refit_trees({positions, positions}, -widest_range_ / 2);
  share_out_runs(count(trees_.cloth.clusters), clusters_in_share, [&](int first, int end) {
    bool& found = shares_[first / clusters_in_share].has_crossing = false;
    for (int cluster = first; cluster < end && !found; ++cluster) {
      found = has_crossing(trees_, cluster, positions);
    }
  });
  return std::ranges::any_of(shares_, &Share::has_crossing);
}

}  // namespace muslin
