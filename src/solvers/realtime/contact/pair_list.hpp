#pragma once

#include <span>
#include <vector>

#include "collision/glances.hpp"
#include "solvers/realtime/contact/distances.hpp"
#include "solvers/realtime/contact/solids.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// The pairs that may meet in a drive, while every point keeps near a straight path. A point that
/// strays gets a new path, and only its own pairs are listed again.
class PairList {
 public:
  /// The pairs of a run of clusters: one thread's work.
  struct Share {
    Overlaps overlaps;
    CandidateLists candidates;
    CandidateLists remembered;  ///< Those that touched, in order, while they are listed again.
    Touches touches;
  };

  /// That is made for each share at the start.
  static constexpr int room_for_touches = 64 * clusters_in_share;

  /// Keeps references. The surfaces' points are the particles, and each has its rigid or -1.
  PairList(const Surfaces& surfaces, const Solids& solids, std::span<const int> rigids_at);

  /// Starts a drive of that length, whose first round lists everything. Pairs of points that
  /// are all `tangled` are left out too.
  void begin(float duration, std::span<const Exemption> exemptions, std::span<const int> tangled);

  /// Fills each share's touches, and calls filled(its index) on the same thread.
  void find_touches(const Particles& particles, Round round, Task filled);

  /// Calls visit(share, touch's index, candidate) for each touch that has one.
  static void for_each_source(auto& share, const auto& visit) {
    for (int index = 0; index < share.touches.size(); ++index) {
      const Source source = share.touches.sources[index];
      if (source.list >= 0) visit(index, source.list, share.candidates[source.list][source.index]);
    }
  }

  /// Calls visit(list, candidate) for each that a drive would take over from the last.
  void for_each_remembered(const auto& visit) {
    for (Share& share : shares_) {
      for_each_source(share, [&](int /*index*/, int list, Candidate& own) { visit(list, own); });
    }
    for (int list = 0; list < count(inherited_); ++list) {
      for (Candidate& own : inherited_[list]) visit(list, own);
    }
  }

  [[nodiscard]] std::span<Share> shares() { return shares_; }

  /// Its boxes hold the points until the drive ends.
  [[nodiscard]] const Trees& trees() const { return trees_; }

  /// The cloth's usual edge, m.
  [[nodiscard]] float spacing() const { return spacing_; }

  /// The candidates that touch now.
  [[nodiscard]] CandidateLists memory() const;
  void remember(CandidateLists touching);

 private:
  bool follow_paths(const Particles& particles, Round round);
  void refit_trees();
  void drop_strays(Share& share) const;
  void relist(int index, std::span<const Float3> points, float time);
  void list_overlaps(std::span<const Float3> points, Share& share) const;
  [[nodiscard]] float share_for_edges(const Candidate& edges) const;
  void describe(int list, int first, Share& share) const;
  [[nodiscard]] bool has_strayed(const Quartet& points) const;

  const Surfaces& surfaces_;
  const Solids& solids_;
  std::vector<char> is_loose_;  // By point: it is of a solid that forces move, so it has no path.
  bool has_loose_solids_ = false;
  std::vector<Float3> rest_;
  std::vector<float> least_ranges_;  // By point of cloth.
  float spacing_ = 0;
  float skin_ = 0;  // How far a point may stray from its path.
  float widest_range_ = 0;
  Reach reach_;
  Trees trees_;
  Glances glances_;
  std::vector<int> first_leaves_;  // By point, into the next list, and then its end.
  std::vector<int> leaves_;        // The nodes of the clusters that have each point.
  std::vector<Share> shares_;
  CandidateLists inherited_;  // From remember(), in order.

  float duration_ = 0;
  std::span<const Exemption> exemptions_;
  std::span<const int> tangled_;
  bool lists_all_ = true;
  std::array<std::vector<Float3>, 2> paths_;  // At the drive's start and end.
  std::vector<Float3> ends_;                  // Of the round.
  std::vector<char> has_strayed_;             // By point.
  std::vector<std::vector<int>> strays_;      // By run.
};

}  // namespace muslin
