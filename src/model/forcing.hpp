#pragma once

#include <span>
#include <vector>

#include "geometry/rips.hpp"
#include "model/controls.hpp"
#include "model/model.hpp"

namespace muslin {

/// Whether the controls name only pins and colliders that this model, which is whole, can have.
bool fits(const Controls& controls, const Model& model);

/// The span of time of one frame. Counting in frames keeps rounding from adding up.
struct Frame {
  [[nodiscard]] double time_at(double share) const { return length * (index + share); }

  double length = 0;  ///< s
  double index = 0;   ///< The time of its start, in such lengths.
};

/// All that is prescribed during one frame: the model's own motions, and in their place what a
/// program moves, which goes straight from its last controls to its new ones.
struct Forcing {
  /// Sets the points of all colliders, as in the surfaces.
  void colliders_at(double time, std::vector<Vec3>& points) const;

  /// Sets the holds of a step that ends at that time, given the colliders' points then.
  void holds_at(double time, double step, std::span<const Vec3> colliders,
                std::vector<Hold>& holds) const;

  /// Whether a body of the surfaces is a collider that can close on cloth by itself.
  [[nodiscard]] bool deforms(int body) const;

  const Model& model;  ///< With its tears.
  const Rips& rips;
  const Controls& before;  ///< It has a place for each pin and collider that `controls` has.
  const Controls& controls;
  Frame frame;
};

}  // namespace muslin
