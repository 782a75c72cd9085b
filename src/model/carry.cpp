#include "model/carry.hpp"

namespace muslin {

void carry(const Affine& motion, const Model& model, State& state) {
  const Mat3& turn = motion.linear;
  for (Vec3& position : state.pose.positions) position = motion(position);
  for (Vec3& director : state.pose.directors) director = turn * director;
  for (Vec3& velocity : state.velocities) velocity = turn * velocity;
  for (int i = 0; i < count(model.rigids); ++i) {
    const Rigid& rigid = model.rigids[i];
    RigidState& own = state.rigids[i];
    own.velocity = turn * own.velocity;
    own.spin = turn * own.spin;
    if (rigid.is_jaw()) {
      own.shift = turn * own.shift;
    } else {
      own.shift = motion(rigid.centre + own.shift) - rigid.centre;
      own.turn = orthonormal(turn * own.turn);
    }
  }
}

void carry(const Affine& motion, const Model& model, bool with_planes, Controls& controls) {
  // Rounding must not grow from frame to frame.
  const auto carry_on = [&](Affine& placement) {
    placement = composed(motion, placement);
    placement.linear = orthonormal(placement.linear);
  };
  carry_on(controls.placement);
  for (auto& [vertex, target] : controls.pins) target = motion(target);
  for (auto& [vertex, grasp] : controls.grasps) grasp.target = motion(grasp.target);
  for (Hold& hold : controls.holds) hold.target = motion(hold.target);
  for (Leash& leash : controls.leashes) {
    leash.place = motion(leash.place);
    leash.normal = motion.linear * leash.normal;
  }
  const Surfaces& surfaces = model.surfaces;
  controls.colliders.resize(surfaces.colliders());
  for (int collider = 0; collider < surfaces.colliders(); ++collider) {
    const bool is_ground = surfaces.bodies[surfaces.cloths + collider].shape.is<Plane>();
    if (model.is_body(collider) || (is_ground && !with_planes)) continue;
    carry_on(controls.colliders[collider].placement);
    for (Vec3& point : controls.colliders[collider].points) point = motion(point);
  }
}

Affine share_of_motion(const Affine& from, const Affine& to, double share) {
  const Mat3 turn = rotation_matrix(share * rotation_vector(to.linear * transposed(from.linear)));
  return {turn, lerp(from.shift, to.shift, share) - turn * from.shift};
}

}  // namespace muslin
