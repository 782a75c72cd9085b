#include "model/pin.hpp"

namespace muslin {

Vec3 pin_target(const Surfaces& surfaces, const Pin& pin, int index, double time,
                std::span<const Vec3> collider_points) {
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

}  // namespace muslin
