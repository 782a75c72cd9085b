#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "image/picture.hpp"
#include "muslin/files.hpp"
#include "muslin/progress.hpp"

namespace muslin {

struct MeasuredPhoto {
  std::string file;
  Drape drape;
  std::vector<Vec2> outline;  ///< As seen in the plane of the disc, m.
  Picture picture;            ///< That plane around the centroid, if it was asked for.
};

/// From the middle of such a picture to its sides, m.
double picture_reach(const Rig& rig);

/// The paths, with each folder replaced by its photos in order of name.
std::vector<std::string> list_photos(std::span<const std::string> paths);

/// Throws one Error with a line for each file that cannot be measured. A folder for the mask holds
/// a picture of each photo's name. Each warning starts with its file.
std::vector<MeasuredPhoto> measure_photos(std::span<const std::string> files,
                                          const PhotoSettings& settings, bool keep_pictures = false,
                                          const Progress& progress = {});

std::vector<Drape> drapes_of(std::span<const MeasuredPhoto> photos);

}  // namespace muslin
