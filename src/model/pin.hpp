#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "collision/surfaces.hpp"
#include "geometry/motion.hpp"

namespace muslin {

struct Pin {
  /// A place that is fixed to a collider's triangle.
  struct Attachment {
    int triangle = 0;  ///< Of the surfaces.
    std::array<double, 3> weights{};
    Vec3 offset;  ///< In the triangle's frame.
  };

  /// Whether it is not yet released in a step.
  [[nodiscard]] bool holds(double end_time, double step) const {
    return end_time - step / 2 < release;
  }

  /// Of its vertex `index`, N/m; infinite if it is hard.
  [[nodiscard]] double stiffness_at(int index) const {
    return painted.empty() ? stiffness.value_or(INFINITY) : painted[index];
  }

  std::vector<int> vertices;
  Motion motion;                        ///< Moves the vertices from where they start.
  std::vector<Attachment> attachments;  ///< By vertex, in place of a motion.
  std::optional<double> stiffness;      ///< Of each vertex's spring, N/m. A hard pin has none.
  std::vector<double> painted;          ///< By vertex, in place of that stiffness; or none.
  double release = INFINITY;            ///< s
};

/// Where a pin's vertex `index` should be, given the colliders' points at that time.
Vec3 pin_target(const Surfaces& surfaces, const Pin& pin, int index, double time,
                std::span<const Vec3> collider_points);

/// To the nearest place on a collider, given the points of all colliders.
Pin::Attachment attachment_to(const Surfaces& surfaces, int collider,
                              std::span<const Vec3> collider_points, Vec3 point);

Vec3 place_of(const Surfaces& surfaces, const Pin::Attachment& attachment,
              std::span<const Vec3> collider_points);

}  // namespace muslin
