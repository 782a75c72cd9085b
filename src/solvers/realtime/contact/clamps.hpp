#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/contact/bearing.hpp"
#include "solvers/realtime/contact/delivery.hpp"
#include "solvers/realtime/contact/pair_list.hpp"

namespace muslin {

/// The touches of a round.
struct RoundTouches {
  std::span<PairList::Share> shares;
  std::span<const Delivery> deliveries;  ///< By share.
  std::span<const int> busy;             ///< The shares that have any.
};

/// A touch of cloth on a rigid.
struct Burden {
  int share = 0;
  int touch = 0;
  int rigid = 0;
  Bearing bearing;
  Vec3 arm;
  Float3 carried;  ///< The touch's own, less what the rigid added to it as the round began.
};

/// A rigid that presses cloth against another collider, through any layers.
struct Clamp {
  const Burden* burden = nullptr;
  Bearing wall;
  float slack = 0;  ///< By which the two may still close, m.
};

/// A particle cannot stop a rigid of a million times its mass, and ballast takes some rounds to
/// grow. So the colliders on both sides of cloth are found, to be kept apart directly.
class ClampFinder {
 public:
  ClampFinder(const Surfaces& surfaces)
      : surfaces_(surfaces),
        marks_(surfaces.cloth_points),
        has_marks_(runs_for(surfaces.cloth_points)) {}

  /// The tightest for each burden that has any. All are of one rigid, and the touches must have the
  /// gaps of the round's start.
  std::span<const Clamp> find(std::span<const Burden> burdens, const RoundTouches& round,
                              const Particles& particles);

  /// The particles that the last search came to.
  [[nodiscard]] std::span<const int> reached() const { return reached_; }

 private:
  struct Mark {
    int burden = -1;
    int layer = 0;
    float slack = 0;
  };

  void mark(const TouchBatch& batch, int lane, float side, Mark mark);
  void look_through(int layer, const Touches& touches, Delivery::Entry entry,
                    std::span<const Burden> burdens, const Particles& particles);

  const Surfaces& surfaces_;
  std::vector<Mark> marks_;      // By particle.
  std::vector<char> has_marks_;  // By run, in the next layer.
  std::vector<char> had_marks_;  // In the present one.
  std::vector<int> reached_;
  std::vector<int> clamps_of_;  // By burden; -1 for none.
  std::vector<Clamp> clamps_;
};

}  // namespace muslin
