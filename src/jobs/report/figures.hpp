#pragma once

#include <span>
#include <string>
#include <string_view>

#include "jobs/photos/photo_file.hpp"

namespace muslin {

// Inline SVG. A `kind` is "real" or "simulated": the page's style gives each its colour.

/// The outline drawn on its photo, with the disc dashed.
std::string photo_figure(const MeasuredPhoto& photo, const Rig& rig);

/// A simulated drape at the scale of photo_figure(), turned anticlockwise by some of its angles.
std::string drop_figure(const Drape& drop, int turn, const Rig& rig);

struct Curve {
  const Drape& drape;
  std::string_view kind;
  int turn = 0;
};

/// Radius against angle.
std::string unrolled_figure(std::span<const Curve> curves, const Rig& rig, int width, int height);

/// Each set's mean spectrum from term 1 on, as bars, with a whisker for its standard deviation.
std::string spectrum_figure(std::span<const Drape> real, std::span<const Drape> simulated);

}  // namespace muslin
