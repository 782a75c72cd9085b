#pragma once

#include "geometry/box.hpp"

namespace muslin::viewer {

/// It circles a target. Places on the screen are from its middle, with Y up, in units of its
/// shorter side.
struct Camera {
  static constexpr double focal_length = 1.5;

  /// Right, up and backward.
  [[nodiscard]] std::array<Vec3, 3> axes() const {
    const Vec3 back{std::sin(yaw) * std::cos(pitch), std::sin(pitch),
                    std::cos(yaw) * std::cos(pitch)};
    const Vec3 right = normalized(cross({0, 1, 0}, back));
    return {right, cross(back, right), back};
  }
  [[nodiscard]] Vec3 eye() const { return target + distance * axes()[2]; }
  [[nodiscard]] double depth_of(Vec3 point) const { return dot(eye() - point, axes()[2]); }

  [[nodiscard]] Vec3 point_at(Vec2 screen, double depth) const {
    const auto [right, up, back] = axes();
    return eye() + depth * ((screen.x * right + screen.y * up) / focal_length - back);
  }

  Vec3 target;
  double distance = 1;
  double yaw = 0.5;  ///< rad
  double pitch = 0.3;
};

}  // namespace muslin::viewer
