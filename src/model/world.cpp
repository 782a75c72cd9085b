#include "model/world.hpp"

namespace muslin {

Vec3 pin_target(const World& world, const Pin& pin, int index, double time,
                const std::vector<Vec3>& collider_points) {
  const Surfaces& surfaces = world.surfaces;
  if (const auto steered =
          world.steering ? world.steering(pin.vertices[index], time) : std::nullopt) {
    return *steered;
  }
  if (pin.attachments.empty()) {
    return moved_by(pin.motion, time, surfaces.mesh.positions[pin.vertices[index]]);
  }
  const Pin::Attachment& attachment = pin.attachments[index];
  std::array<Vec3, 3> corners;
  Vec3 foot;
  for (int i = 0; i < 3; ++i) {
    corners[i] =
        collider_points[surfaces.mesh.triangles[attachment.triangle][i] - surfaces.cloth_points];
    foot += attachment.weights[i] * corners[i];
  }
  return foot + from_frame(frame_of(corners), attachment.offset);
}

State initial_state(const World& world, const std::vector<Vec3>& velocities) {
  Pose pose = pose_of(world.model.mesh);
  std::copy_n(world.surfaces.mesh.positions.begin(), pose.positions.size(), pose.positions.begin());
  State state{.pose = pose,
              .velocities = velocities,
              .earlier_positions = pose.positions,
              .earlier_velocities = velocities};
  for (const Chamber& chamber : world.model.chambers) {
    const bool by_volume = chamber.gas.kind == Gas::Kind::volume;
    state.gas.push_back({by_volume ? 0 : chamber.gas.value_at(0), chamber.start_volume});
  }
  return state;
}

}  // namespace muslin
