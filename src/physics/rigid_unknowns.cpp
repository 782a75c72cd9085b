#include "physics/rigid_unknowns.hpp"

namespace muslin {

RigidUnknowns::RigidUnknowns(const Model& model, const Surfaces& own_surfaces,
                             std::span<const RigidState> own_start)
    : surfaces(own_surfaces),
      rigids(model.rigids),
      start(own_start),
      first_node_(model.vertices()),
      rigid_of_(rigids_by_collider(surfaces, rigids)) {}

std::vector<RigidState> RigidUnknowns::states_in(const Pose& pose) const {
  std::vector<RigidState> states(start.begin(), start.end());
  for (int i = 0; i < count(states); ++i) {
    states[i].shift = pose.positions[shift_node(i)];
    if (rigids[i].is_jaw()) continue;
    states[i].turn = orthonormal(rotation_matrix(rotation_in(pose, i)) * start[i].turn);
  }
  return states;
}

void RigidUnknowns::add_links(int rigid, const Mat3& lever, Vec3 normal, double sign,
                              std::vector<Link>& links) const {
  if (rigids[rigid].is_jaw()) {
    return links.push_back({shift_node(rigid), sign * outer(normal, normal)});
  }
  links.push_back({shift_node(rigid), scaling(sign)});
  links.push_back({turn_node(rigid), sign / rigids[rigid].radius * lever});
}

// The second factor is the left Jacobian of the rotations' exponential map.
Mat3 RigidUnknowns::lever_at(const Pose& pose, int rigid, Vec3 place) const {
  const Vec3 arm = place - rigids[rigid].centre - pose.positions[shift_node(rigid)];
  const Vec3 rotation = rotation_in(pose, rigid);
  const double angle = std::max(norm(rotation), 1e-4);
  const Mat3 across = crossing(rotation / angle);
  return crossing(-1 * arm) * (scaling(1) + (1 - std::cos(angle)) / angle * across +
                               (1 - std::sin(angle) / angle) * (across * across));
}

}  // namespace muslin
