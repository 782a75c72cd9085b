#include "model/pin.hpp"
#include "collision/proximity.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

namespace {

std::array<Vec3, 3> corners_of(const Surfaces& surfaces, const Triangle& triangle,
                               std::span<const Vec3> collider_points) {
  const auto at = [&](int i) { return collider_points[triangle[i] - surfaces.cloth_points]; };
  return {at(0), at(1), at(2)};
}

}  // namespace

Vec3 pin_target(const Surfaces& surfaces, const Pin& pin, int index, double time,
                std::span<const Vec3> collider_points) {
  if (!pin.attachments.empty()) return place_of(surfaces, pin.attachments[index], collider_points);
  return moved_by(pin.motion, time, surfaces.mesh.positions[pin.vertices[index]]);
}

Pin::Attachment attachment_to(const Surfaces& surfaces, int collider,
                              std::span<const Vec3> collider_points, Vec3 point) {
  Pin::Attachment best;
  double least = INFINITY;
  for (const Triangle& triangle : surfaces.collider_triangles(collider)) {
    const auto corners = corners_of(surfaces, triangle, collider_points);
    const auto [weights, normal, distance] =
        proximity({point, corners[0], corners[1], corners[2]}, 1);
    if (distance >= least) continue;
    least = distance;
    best = {static_cast<int>(&triangle - surfaces.mesh.triangles.data()),
            {-weights[1], -weights[2], -weights[3]},
            frame_of(corners) * (distance * normal)};
  }
  return best;
}

Vec3 place_of(const Surfaces& surfaces, const Pin::Attachment& attachment,
              std::span<const Vec3> collider_points) {
  const auto corners =
      corners_of(surfaces, surfaces.mesh.triangles[attachment.triangle], collider_points);
  return blend(corners, attachment.weights) + from_frame(frame_of(corners), attachment.offset);
}

}  // namespace muslin
