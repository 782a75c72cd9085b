#pragma once

#include <string>

#include "painter.hpp"

namespace muslin::viewer {

/// The controls, with their keys.
class Panel {
 public:
  explicit Panel(Fabric fabric) : fabric_(std::move(fabric)) {}

  struct Wishes {
    bool step = false;
    bool picture = false;
    bool shape = false;
    bool undo = false;
    bool guides = false;
  };

  /// Acts on the scene at once, but for what must wait for its place in the frame.
  Wishes show(LiveScene& scene);

  bool paused = false;
  bool draws_guides = false;
  Look look;
  double step_seconds = 0;  ///< A running mean.
  double lag = 0;           ///< Of the scene behind the clock, s.
  std::string message;

 private:
  void show_timeline(LiveScene& scene);
  void show_fabric(LiveScene& scene);

  Fabric fabric_;  // As the sliders have it.
};

}  // namespace muslin::viewer
