#pragma once

#include <array>
#include <string>
#include <vector>

#include "jobs/live/live_scene.hpp"

namespace muslin::viewer {

/// The texture of each triangle of cloth: that of its mesh's material, or else a gingham in a
/// colour of its garment's own.
struct Dress {
  /// Uploads the textures, in a window that is open. Warns of pictures that cannot be read.
  Dress(const LiveScene& scene, std::vector<std::string>& warnings);

  struct Part {
    unsigned texture = 0;
    std::vector<int> triangles;
  };

  std::vector<Part> parts;
  std::vector<std::array<Vec2, 3>> uvs;  ///< By triangle.
};

}  // namespace muslin::viewer
