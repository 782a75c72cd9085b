#pragma once

#include <span>
#include <vector>

#include <algorithm>
#include "model/model.hpp"
#include "physics/contact_law.hpp"
#include "physics/derivatives.hpp"

namespace muslin {

/// The rigids in one time step. After the cloth's vertices, a pose has two nodes for each: its
/// shift, and its turn since the step began. That is scaled by its radius, so both are in metres.
class RigidUnknowns {
 public:
  /// Keeps references. The surfaces are those that contacts count their points in.
  RigidUnknowns(const Model& model, const Surfaces& surfaces, std::span<const RigidState> start);

  [[nodiscard]] int shift_node(int rigid) const { return first_node_ + 2 * rigid; }
  [[nodiscard]] int turn_node(int rigid) const { return shift_node(rigid) + 1; }
  [[nodiscard]] int end_node() const { return shift_node(count(rigids)); }

  /// Since the step began, rad.
  [[nodiscard]] Vec3 rotation_in(const Pose& pose, int rigid) const {
    return pose.positions[turn_node(rigid)] / rigids[rigid].radius;
  }

  /// With the velocities of the start.
  [[nodiscard]] std::vector<RigidState> states_in(const Pose& pose) const;

  /// The one that a point of the surfaces belongs to, or -1.
  [[nodiscard]] int rigid_at(int point) const {
    return surfaces.is_cloth(point) ? -1 : rigid_of_[surfaces.body_of[point] - surfaces.cloths];
  }

  /// The one that a contact with cloth has, or -1.
  [[nodiscard]] int rigid_in(const Contact& contact) const {
    return rigid_at(std::ranges::max(contact.pair.points));
  }

  /// The sign of that contact's force on it.
  [[nodiscard]] double side_in(const Contact& contact) const {
    return surfaces.is_cloth(contact.pair.points[0]) ? -1 : 1;
  }

  /// Appends how a rigid's place at that arm moves with its nodes, times a sign. A jaw counts only
  /// along the contact's normal, so that friction does not move it.
  void add_links(int rigid, const Mat3& lever, Vec3 normal, double sign,
                 std::vector<Link>& links) const;

  /// The derivative of a place by its rigid's rotation_in().
  [[nodiscard]] Mat3 lever_at(const Pose& pose, int rigid, Vec3 place) const;

  const Surfaces& surfaces;
  std::span<const Rigid> rigids;
  std::span<const RigidState> start;

 private:
  int first_node_;
  std::vector<int> rigid_of_;  // By collider.
};

}  // namespace muslin
