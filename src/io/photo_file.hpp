#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "drape/photo.hpp"
#include "muslin/progress.hpp"

namespace muslin {

struct PhotoSettings {
  Rig rig;
  std::optional<double> scale;  ///< m/px
  bool keep_pictures = false;
  Progress progress;
};

struct MeasuredPhoto {
  std::string file;
  Drape drape;
  std::vector<Vec2> outline;  ///< m
  Photo picture;              ///< A small copy, if one was asked for.
};

/// The paths, with each folder replaced by its PNG and JPEG files in order of name.
std::vector<std::string> list_photos(std::span<const std::string> paths);

/// Throws one Error with a line for each file that cannot be measured.
std::vector<MeasuredPhoto> measure_photos(std::span<const std::string> files,
                                          const PhotoSettings& settings);

std::vector<Drape> drapes_of(std::span<const MeasuredPhoto> photos);

}  // namespace muslin
