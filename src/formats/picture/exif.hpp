#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include "muslin/vector.hpp"

namespace muslin {

/// The tags of EXIF that matter here. A number that is not given is 0.
struct CameraNotes {
  /// In pixels of the picture as it is now, which has that size.
  [[nodiscard]] std::optional<double> focal_in_pixels(Vec2 size) const;

  int orientation = 1;
  double equivalent_focal = 0;  ///< On 35 mm film, mm.
  double focal = 0;             ///< mm
  double plane_resolution = 0;  ///< Pixels on the sensor, in each unit.
  int plane_unit = 0;           ///< As EXIF counts them.
  Vec2 taken_size;              ///< Of the picture that the camera made, px.
};

/// The numbers of the tags that the notes are made of.
extern const std::array<int, 9> camera_tags;

/// From the values of those tags.
CameraNotes notes_from(std::map<int, double> numbers);

/// From the bytes that follow "Exif\0\0". Damaged ones give no notes.
CameraNotes read_exif(std::string_view tiff);

}  // namespace muslin
