#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "muslin/vector.hpp"

namespace muslin {

/// A mesh's positions, frame by frame, read as they are needed.
class PointCache {
 public:
  /// The path is a PC2 file, or numbered meshes such as "body_####.obj".
  PointCache(std::filesystem::path path, int points);

  [[nodiscard]] int frames() const { return frames_; }

  /// Linear between frames, and held after the last.
  std::vector<Vec3> at(double frame);

 private:
  const std::vector<Vec3>& load(int frame);

  std::filesystem::path path_;
  std::vector<std::filesystem::path> files_;
  int points_;
  int frames_ = 0;
  std::map<int, std::vector<Vec3>> loaded_;
};

}  // namespace muslin
