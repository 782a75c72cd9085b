#pragma once

#include <optional>
#include <span>
#include <vector>
#include "image/markers.hpp"
#include "muslin/drape.hpp"

namespace muslin {

/// How a pinhole camera sees the plane of the disc. Places in that plane are in metres from the
/// point below the camera, with Y up the picture.
struct View {
  /// From straight above, with the scale in m/px. Without a height there is no perspective.
  static View overhead(Vec2 size, double scale, std::optional<double> height);

  [[nodiscard]] Vec2 place_of(Vec2 pixel) const;
  [[nodiscard]] Vec2 pixel_of(Vec2 place) const;
  [[nodiscard]] std::vector<Vec2> places_of(std::vector<Vec2> pixels) const;
  [[nodiscard]] double tilt() const;

  Vec2 centre;              ///< Of the picture, px.
  double focal = 0;         ///< px
  Vec3 down{0, 0, 1};       ///< By the picture's x, y and depth.
  double height = 0;        ///< Of the camera.
  double error = 0;         ///< Relative, of lengths.
  std::vector<Vec2> paper;  ///< Pixels that show the sheet of markers.
};

struct MarkerScene {
  Vec2 size;                            ///< Of the picture, px.
  double side = 0;                      ///< Of each marker, m.
  double disc_height = 0;               ///< Above the markers.
  std::optional<double> focal;          ///< px
  std::optional<double> camera_height;  ///< Above the disc.
};

/// The view in which the markers are equal squares on one level plane, however they are laid out.
/// Throws Error if there is none.
View view_from_markers(std::span<const Marker> markers, const MarkerScene& scene);

}  // namespace muslin
