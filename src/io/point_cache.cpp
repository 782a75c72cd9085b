#include "io/point_cache.hpp"

#include <fmt/core.h>

#include "core/limits.hpp"
#include "core/math.hpp"
#include "core/place.hpp"
#include "io/binary.hpp"
#include "io/file.hpp"
#include "io/mesh_file.hpp"
#include "io/numbered_files.hpp"

namespace muslin {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t pc2_header = 32;

void check_points(const fs::path& path, int found, int wanted) {
  if (found != wanted) {
    throw Error(
        fmt::format("{}: it has {} vertices, but the mesh has {}", path.string(), found, wanted));
  }
}

}  // namespace

PointCache::PointCache(fs::path path, int points) : path_(std::move(path)), points_(points) {
  if (is_numbered(path_)) {
    files_ = numbered_files(path_);
    frames_ = count(files_);
    return;
  }
  const std::string header = read_part(path_, 0, pc2_header);
  if (!header.starts_with("POINTCACHE2")) {
    throw Error(
        fmt::format("{}: not a PC2 file, nor a name with #### for the frame", path_.string()));
  }
  std::string_view counts = std::string_view(header).substr(16);
  check_points(path_, take<std::int32_t>(counts), points);
  take<double>(counts);  // The first frame and the rate, which are relative to an unknown scene.
  frames_ = take<std::int32_t>(counts);
  if (frames_ < 1) throw Error(fmt::format("{}: it has no frames", path_.string()));
  with_place(path_, [&] { check_limit(frames_, limits::frames); });
  load(frames_ - 1);
}

const std::vector<Vec3>& PointCache::load(int frame) {
  if (loaded_.contains(frame)) return loaded_[frame];
  std::vector<Vec3> points;
  if (files_.empty()) {
    const std::size_t size = 3 * sizeof(float) * points_;
    const std::string bytes = read_part(path_, pc2_header + frame * size, size);
    for (std::string_view left = bytes; !left.empty();) {
      points.push_back({take<float>(left), take<float>(left), take<float>(left)});
      if (!(norm(points.back()) < farthest_coordinate)) {
        throw Error(fmt::format("{}: frame {} holds something that is not a usable number",
                                path_.string(), frame));
      }
    }
  } else {
    points = read_mesh(files_[frame]).positions;
    check_points(files_[frame], count(points), points_);
  }
  return loaded_[frame] = std::move(points);
}

std::vector<Vec3> PointCache::at(double frame) {
  frame = std::clamp(frame, 0.0, frames_ - 1.0);
  const int first = static_cast<int>(frame);
  std::erase_if(loaded_, [&](const auto& entry) { return std::abs(entry.first - first) > 2; });
  std::vector<Vec3> points = load(first);
  const std::vector<Vec3>& later = load(std::min(first + 1, frames_ - 1));
  for (int i = 0; i < points_; ++i) points[i] = lerp(points[i], later[i], frame - first);
  return points;
}

}  // namespace muslin
