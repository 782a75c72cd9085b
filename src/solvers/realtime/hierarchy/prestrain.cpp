#include "solvers/realtime/hierarchy/prestrain.hpp"

#include <cmath>

#include "geometry/triangle.hpp"

namespace muslin {

Mat3 prestrain_of(const RestTriangle& rest, const std::array<Vec3, 3>& corners) {
  const auto [a, b, c] = rest.corners;
  const Vec3 along_weft = gradient(corners, {a.x, b.x, c.x});
  const Vec3 along_warp = gradient(corners, {a.y, b.y, c.y});
  const Vec3 normal = normalized(area_vector(corners));
  const double mean = (dot(along_weft, along_weft) + dot(along_warp, along_warp)) / 2;
  return outer(along_weft, along_weft) + outer(along_warp, along_warp) +
         mean * outer(normal, normal) + scaling(-1);
}

std::array<Vec3, 2> grain_in_plane(Vec3 normal, Vec3 guide) {
  const Vec3 weft = cross(guide, normal);
  if (norm(weft) <= 1e-3 * norm(guide)) return perpendiculars(normal);
  return {normalized(weft), cross(normal, normalized(weft))};
}

// This is the Cholesky factor of the metric, in which the warp keeps its direction.
RestFrame::RestFrame(const Mat3& prestrain, Vec3 normal, Vec3 warp_guide) {
  const auto [weft, warp] = grain_in_plane(normal, warp_guide);
  const Mat3 metric = scaling(1) + prestrain;
  const double warp_scale = std::sqrt(dot(warp, metric * warp));
  const double skew = dot(weft, metric * warp) / warp_scale;
  const double weft_scale = std::sqrt(dot(weft, metric * weft) - square(skew));
  map_ = {{weft_scale * weft, skew * weft + warp_scale * warp,
           std::sqrt(dot(normal, metric * normal)) * normal}};
}

}  // namespace muslin
