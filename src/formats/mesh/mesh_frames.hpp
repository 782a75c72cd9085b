#pragma once

#include <filesystem>
#include <optional>
#include "formats/mesh/point_cache.hpp"
#include "geometry/poly_mesh.hpp"

namespace muslin {

/// A mesh through the frames of a simulation, in which it may tear. Every frame has the vertices of
/// the last, so a tear is there from the start, with its lips together.
class MeshFrames {
 public:
  /// `frames` is as for PointCache; without it, the mesh is the only frame.
  MeshFrames(PolyMesh rest, const std::optional<std::filesystem::path>& frames);

  [[nodiscard]] int size() const {
    return cache_ ? cache_->frames() : std::max(static_cast<int>(files_.size()), 1);
  }

  /// With its tears open, or else at rest.
  [[nodiscard]] const PolyMesh& last() const { return last_; }
  [[nodiscard]] const std::vector<Vec3>& rest() const { return rest_; }
  std::vector<Vec3> at(int frame);

 private:
  PolyMesh last_;
  std::vector<Vec3> rest_;
  std::optional<PointCache> cache_;
  std::vector<std::filesystem::path> files_;  // If it tears.
};

}  // namespace muslin
