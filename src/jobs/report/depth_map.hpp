#pragma once

#include <vector>

#include "base/math.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// A square orthographic picture.
struct Viewpoint {
  /// X and Y run from 0 to 1 from the top left corner. Z is the way toward the eye, m.
  [[nodiscard]] Vec3 project(Vec3 point) const {
    const Vec3 own = axes * (point - centre);
    return {0.5 + own.x / width, 0.5 - own.y / width, own.z};
  }

  Vec3 centre;
  Mat3 axes;           ///< Right, up, and toward the eye.
  double width = 0;    ///< m
  double nearest = 0;  ///< What lies further toward the eye is cut away, m.
};

/// Which triangle each pixel shows, by a Z-buffer.
class DepthMap {
 public:
  struct Pixel {
    int triangle = -1;
    float z = -INFINITY;
  };

  DepthMap(const Mesh& mesh, const Viewpoint& viewpoint, int size);

  /// Beyond the frame it is that of the frame's edge.
  [[nodiscard]] Pixel at(int x, int y) const;

  /// Those of a triangle's corners at the middle of a pixel.
  [[nodiscard]] std::array<double, 3> weights(const Triangle& triangle, int x, int y) const;

 private:
  int size_;
  std::vector<Vec2> places_;  // By point, in pixels.
  std::vector<Pixel> pixels_;
};

}  // namespace muslin
