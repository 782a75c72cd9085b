#pragma once

#include "solvers/realtime/contact/touches.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// The collider's side of a touch, as a round begins.
struct Bearing {
  /// The touch must have a collider.
  Bearing(const Touches& touches, int touch, const Particles& particles) {
    const TouchBatch& batch = touches.batches[touch / batch_size];
    const int lane = touch % batch_size;
    const bool is_first = batch.points[0][lane] >= particles.cloth;
    point = batch.points[is_first ? 0 : 3][lane];
    sign = is_first ? 1 : -1;
    normal = sign * Touches::get(batch.normals, lane);
    if (touches.sources[touch].list == solid_list) {
      place = particles.points[batch.points[0][lane]];
      velocity = -1 * Touches::get(batch.carried, lane);
    }
    for (int i = 0; i < 4; ++i) {
      const int own = batch.points[i][lane];
      if (own < particles.cloth) continue;
      place = place + std::abs(batch.weights[i][lane]) * particles.points[own];
      velocity = velocity + std::abs(batch.weights[i][lane]) * particles.velocities[own];
    }
  }

  int point = 0;   ///< One of the collider's.
  float sign = 0;  ///< Of the touch's force on it.
  Float3 normal;   ///< From the cloth toward it.
  Float3 place;
  Float3 velocity;
};

/// The last of a touch's points, which is a collider's if any is.
inline int last_point_of(const Touches& touches, int touch) {
  const TouchBatch& batch = touches.batches[touch / batch_size];
  return std::max(batch.points[0][touch % batch_size], batch.points[3][touch % batch_size]);
}

}  // namespace muslin
