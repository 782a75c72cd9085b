#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "muslin/encoding.hpp"
#include "muslin/vector.hpp"

namespace muslin {

/// A mesh's positions, frame by frame, read as they are needed.
class PointCache {
 public:
  /// The path is a PC2 file, or numbered meshes such as "body_####.obj".
  PointCache(std::filesystem::path path, int points);

  /// There must be a frame, and all must have the same size.
  explicit PointCache(std::vector<std::vector<Vec3>> frames);

  /// That of its last sample. A PC2 file may have several samples in a frame, or skip frames.
  [[nodiscard]] double last_frame() const { return (samples_ - 1) / samples_per_frame_; }
  [[nodiscard]] int frames() const { return static_cast<int>(last_frame()) + 1; }

  /// Linear between samples, and held after the last.
  std::vector<Vec3> at(double frame);

 private:
  const std::vector<Vec3>& load(int sample);

  std::filesystem::path path_;
  std::vector<std::filesystem::path> files_;
  std::optional<std::string> encoding_ = StatedEncoding::current();  // The meshes are read later.
  int points_;
  int samples_ = 0;
  double samples_per_frame_ = 1;
  std::map<int, std::vector<Vec3>> loaded_;  // The samples near the last; or all, without a file.
};

}  // namespace muslin
