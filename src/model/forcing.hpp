#pragma once

#include <span>
#include <vector>

#include "geometry/rips.hpp"
#include "model/controls.hpp"
#include "model/model.hpp"

namespace muslin {

/// Whether the controls name only what this model, which is whole, can have once it is torn into
/// that many vertices.
bool fits(const Controls& controls, const Model& model, int vertices);

/// The span of time of one frame. Counting in frames keeps rounding from adding up.
struct Frame {
  [[nodiscard]] double time_at(double share) const { return length * (index + share); }

  double length = 0;  ///< s
  double index = 0;   ///< The time of its start, in such lengths.
};

/// All that is prescribed during one frame: the model's own motions, and in their place what a
/// program moves, which goes straight from its last controls to its new ones.
struct Forcing {
  /// Sets the points of all colliders, as in the surfaces, and as their motions alone have them.
  void colliders_at(double time, std::vector<Vec3>& points) const;

  /// The same, with the rigids in those states.
  void colliders_at(double time, std::span<const RigidState> rigids,
                    std::vector<Vec3>& points) const;

  /// Sets the holds of a step that ends at that time, given the colliders' points then by their
  /// motions alone, and how the jaws lag.
  void holds_at(double time, double step, std::span<const Vec3> colliders,
                std::span<const RigidState> rigids, std::vector<Hold>& holds) const;

  void leashes_at(double time, std::vector<Leash>& leashes) const;

  /// Whether a body of the surfaces is a collider that can close on cloth by itself.
  [[nodiscard]] bool deforms(int body) const;

  const Model& model;  ///< With its tears.
  const Rips& rips;
  const Controls& before;  ///< It has a place for all that `controls` has.
  const Controls& controls;
  Frame frame;
};

}  // namespace muslin
