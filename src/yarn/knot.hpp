#pragma once

#include <functional>
#include <span>
#include <vector>
#include "base/colour.hpp"
#include "yarn/ground.hpp"

namespace muslin {

/// A control point that is tied to the cloth, wherever that goes.
struct Knot {
  Ground::Site site;
  double height = 0;  ///< Along the normal, m.
  float radius = 0;
  Rgb colour;

  /// In a space where the chart is level.
  [[nodiscard]] Vec3 flat() const { return {site.place.x, site.place.y, height}; }
  void move_to(Vec3 flat_place) {
    site.place = {flat_place.x, flat_place.y};
    height = flat_place.z;
  }
};

/// Takes one curve.
using KnotSink = std::function<void(std::span<const Knot>)>;

}  // namespace muslin
