#pragma once

#include <span>
#include <vector>

#include "base/task.hpp"
#include "collision/narrow_phase.hpp"

namespace muslin {

/// Of all the surfaces' points.
struct PointMotion {
  std::span<const Float3> positions;
  std::span<const Float3> velocities;
};

/// The pairs that may meet while every point keeps near a straight path.
class PairList {
 public:
  /// The pairs of a run of clusters: one thread's work.
  struct Share {
    Overlaps overlaps;
    std::array<std::vector<Candidate>, 2> candidates;  ///< By PairKind.
    std::vector<Touch> touches;
    bool has_crossing = false;
  };

  /// Keeps a reference to the surfaces. Some bodies are left out.
  PairList(const Surfaces& surfaces, const std::vector<bool>& left_out);

  /// The cloth's usual edge, m.
  [[nodiscard]] float spacing() const { return spacing_; }
  [[nodiscard]] float widest_range() const { return widest_range_; }

  /// The fastest point's speed, seen from the cloth as a whole.
  [[nodiscard]] float top_speed(const PointMotion& motion) const;

  /// Whether the list is good for a step from that time since it was made.
  [[nodiscard]] bool covers(const PointMotion& motion, float age, float step) const;

  /// Lists the pairs for the next while. Those that had crossed remember their sides.
  void make(const PointMotion& motion, float horizon, std::span<const Exemption> exemptions);

  void forget_touches();

  /// Fills each share's touches, for points that end at those places. The thread that has filled
  /// one calls filled(its index).
  void touch(std::span<const Float3> ends, Task filled);

  [[nodiscard]] std::span<Share> shares() { return shares_; }

  /// Whether any edge passes through a triangle. The list must be made anew after this.
  bool anything_crosses(std::span<const Float3> positions);

 private:
  void refit_trees(const Paths& paths, float skin);
  void describe(Candidate& candidate, PairKind kind, std::span<const Exemption> exemptions) const;
  void list(Share& share, std::span<const Exemption> exemptions);

  const Surfaces& surfaces_;
  std::vector<Float3> rest_;
  std::vector<int> meshed_points_;   // Of the colliders in the tree.
  std::vector<int> bounded_points_;  // Of all colliders but planes.
  float spacing_ = 0;
  float skin_ = 0;  // How far a point may stray from its path.
  float widest_range_ = 0;
  Trees trees_;
  std::array<std::vector<Float3>, 2> fitted_paths_;  // The paths that their tree holds.

  std::array<std::vector<Float3>, 2> paths_;
  float horizon_ = 0;
  std::vector<Share> shares_;
  std::vector<Touch> crossed_;  // In order of their points.
};

}  // namespace muslin
