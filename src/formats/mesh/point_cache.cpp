#include "formats/mesh/point_cache.hpp"

#include <fmt/core.h>

#include "base/binary.hpp"
#include "base/limits.hpp"
#include "base/math.hpp"
#include "base/place.hpp"
#include "formats/files/file.hpp"
#include "formats/files/numbered_files.hpp"
#include "formats/mesh/mesh_file.hpp"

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
    samples_ = count(files_);
    return;
  }
  const std::string header = read_part(path_, 0, pc2_header);
  if (!header.starts_with("POINTCACHE2")) {
    throw Error(
        fmt::format("{}: not a PC2 file, nor a name with #### for the frame", path_.string()));
  }
  std::string_view counts = std::string_view(header).substr(16);
  check_points(path_, take<std::int32_t>(counts), points);
  take<float>(counts);  // The first frame, which is relative to an unknown scene.
  const auto rate = take<float>(counts);
  if (rate != 0 && !(rate >= 1 / limits::frames.most && rate <= limits::frames.most)) {
    throw Error(
        fmt::format("{}: its sample rate of {} is no number of frames", path_.string(), rate));
  }
  // Some writers leave it at 0. Dividing in single precision makes exactly 10 of a rate of 0.1.
  if (rate > 0) samples_per_frame_ = rate < 1 ? 1 / rate : 1.0 / rate;
  samples_ = take<std::int32_t>(counts);
  if (samples_ < 1) throw Error(fmt::format("{}: it has no frames", path_.string()));
  with_place(path_, [&] { check_limit(std::max<double>(samples_, last_frame()), limits::frames); });
  load(samples_ - 1);
}

PointCache::PointCache(std::vector<std::vector<Vec3>> frames) : points_(count(frames.at(0))) {
  for (std::vector<Vec3>& frame : frames) loaded_[samples_++] = std::move(frame);
}

const std::vector<Vec3>& PointCache::load(int sample) {
  if (loaded_.contains(sample)) return loaded_[sample];
  std::vector<Vec3> points;
  if (files_.empty()) {
    const std::size_t size = 3 * sizeof(float) * points_;
    const std::string bytes = read_part(path_, pc2_header + sample * size, size);
    for (std::string_view left = bytes; !left.empty();) {
      points.push_back({take<float>(left), take<float>(left), take<float>(left)});
      if (!(norm(points.back()) < farthest_coordinate)) {
        throw Error(fmt::format("{}: frame {} holds something that is not a usable number",
                                path_.string(), sample));
      }
    }
  } else {
    const StatedEncoding encoding(encoding_);
    points = read_mesh(files_[sample]).positions;
    check_points(files_[sample], count(points), points_);
  }
  return loaded_[sample] = std::move(points);
}

std::vector<Vec3> PointCache::at(double frame) {
  const double sample = std::clamp(frame * samples_per_frame_, 0.0, samples_ - 1.0);
  const int first = static_cast<int>(sample);
  if (!path_.empty()) {
    std::erase_if(loaded_, [&](const auto& entry) { return std::abs(entry.first - first) > 2; });
  }
  std::vector<Vec3> points = load(first);
  const std::vector<Vec3>& later = load(std::min(first + 1, samples_ - 1));
  for (int i = 0; i < points_; ++i) points[i] = lerp(points[i], later[i], sample - first);
  return points;
}

}  // namespace muslin
