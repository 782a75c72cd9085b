#include "model/rigid.hpp"

namespace muslin {

RigidState coasted(RigidState state, double seconds) {
  state.shift += seconds * state.velocity;
  if (state.spin == Vec3{}) return state;
  state.turn = orthonormal(rotation_matrix(seconds * state.spin) * state.turn);
  return state;
}

// The spin in the middle of the step is found by iteration, since that at its start would add
// energy to a long body.
RigidState tumbled(const Rigid& rigid, const RigidState& state, double seconds) {
  if (state.spin == Vec3{}) return coasted(state, seconds);
  const Vec3 momentum = inertia_at(rigid, state.turn) * state.spin;
  const auto spin_at = [&](const Mat3& turn) {
    return inverse(inertia_at(rigid, turn)) * momentum;
  };
  RigidState middle = state;
  for (int pass = 0; pass < 3; ++pass) middle.spin = spin_at(coasted(middle, seconds / 2).turn);
  RigidState end = coasted(middle, seconds);
  end.spin = spin_at(end.turn);
  return end;
}

void displace(const Surfaces& surfaces, std::span<const Rigid> rigids,
              std::span<const RigidState> states, std::span<Vec3> collider_points) {
  for (int i = 0; i < count(rigids); ++i) {
    const Affine map = displacement(rigids[i], states[i]);
    for (Vec3& point : surfaces.part_of(collider_points, rigids[i].collider)) point = map(point);
  }
}

std::vector<int> rigids_by_collider(const Surfaces& surfaces, std::span<const Rigid> rigids) {
  std::vector<int> indices(surfaces.colliders(), -1);
  for (int i = 0; i < count(rigids); ++i) indices[rigids[i].collider] = i;
  return indices;
}

}  // namespace muslin
