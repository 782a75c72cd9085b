#pragma once

#include "camera.hpp"
#include "geometry/ray.hpp"
#include "scene/live_scene.hpp"

namespace muslin::viewer {

/// Turns the mouse into grabs, pins, dragged colliders and moves of the camera.
class Hand {
 public:
  /// If it may not touch, it only moves the camera.
  void act(LiveScene& scene, Camera& camera, bool may_touch);

 private:
  void drag(LiveScene& scene, const Camera& camera);

  std::optional<Hit> held_;
};

}  // namespace muslin::viewer
