#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include "geometry/curves.hpp"
#include "muslin/progress.hpp"

namespace muslin {

/// Curves that move, but keep their number and their sizes.
struct CurveFrames {
  int frames = 1;
  double fps = 60;
  double unit = 1;                               ///< m
  std::function<CurveStream(int frame)> stream;  ///< Each is used up before the next is asked for.
  std::span<const CurveCensus> census;           ///< Of the first frame.
  Progress progress;
};

/// Throws Error unless the path ends in .usda, .hair, .obj or .glb, and has room for that many.
void check_room(const std::filesystem::path& path, double points, int frames);

/// USD holds all frames. In another format, each frame of several gets a numbered file.
std::vector<std::filesystem::path> write_curves(const std::filesystem::path& path,
                                                const CurveFrames& curves);

struct CurveFile {
  std::array<Curves, curve_sets.size()> sets;  ///< Curves of any other name count as warp.
  bool is_smooth = true;  ///< Catmull-Rom; or else straight between the points.
  bool has_colours = false;
  bool has_uvs = false;
  std::optional<double> unit;  ///< m
  double usual_unit = 1;       ///< Of its format, where neither the file nor its user states one.
  int frames = 1;
  std::optional<double> fps;
  std::vector<std::string> warnings;  ///< Without the file's name.

  Curves& operator[](CurveSet set) { return sets[static_cast<int>(set)]; }
};

/// Nothing if the file is of another kind, or holds a mesh and no curves. A curve without a width
/// has a radius of 0.
std::optional<CurveFile> read_curves(const std::filesystem::path& path, int frame = 0);

}  // namespace muslin
