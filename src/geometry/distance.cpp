#include "geometry/distance.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// a / b, kept between 0 and 1.
double share(double a, double b) { return b > 0 ? std::clamp(a / b, 0.0, 1.0) : 0; }

}  // namespace

std::array<double, 3> nearest_on_triangle(Vec3 point, const std::array<Vec3, 3>& corners) {
  const Vec3 first = corners[1] - corners[0];
  const Vec3 second = corners[2] - corners[0];
  const Vec3 offset = point - corners[0];
  const Vec3 normal = cross(first, second);
  const double whole = dot(normal, normal);
  const double u = dot(cross(offset, second), normal);
  const double v = dot(cross(first, offset), normal);
  const std::array parts{whole - u - v, u, v};
  if (parts[0] > 0 && u > 0 && v > 0) return {parts[0] / whole, u / whole, v / whole};

  std::array<double, 3> weights{1, 0, 0};
  double least = INFINITY;
  for (int i = 0; i < 3; ++i) {
    if (parts[i] > 0) continue;
    const Vec3 edge = corners[previous(i)] - corners[next(i)];
    const double along = share(dot(point - corners[next(i)], edge), dot(edge, edge));
    const Vec3 gap = point - corners[next(i)] - along * edge;
    if (dot(gap, gap) >= least) continue;
    least = dot(gap, gap);
    weights[i] = 0;
    weights[next(i)] = 1 - along;
    weights[previous(i)] = along;
  }
  return weights;
}

std::array<double, 2> nearest_on_segments(Vec3 a0, Vec3 a1, Vec3 b0, Vec3 b1) {
  const Vec3 a = a1 - a0;
  const Vec3 b = b1 - b0;
  const Vec3 offset = b0 - a0;
  const Vec3 normal = cross(a, b);
  const double on_lines = share(dot(cross(offset, b), normal), dot(normal, normal));
  const double along_b = share(dot(on_lines * a - offset, b), dot(b, b));
  return {share(dot(offset + along_b * b, a), dot(a, a)), along_b};
}

std::optional<Piercing> piercing(Vec3 from, Vec3 to, const std::array<Vec3, 3>& corners) {
  const Vec3 normal = area_vector(corners);
  const double before = dot(from - corners[0], normal);
  const double after = dot(to - corners[0], normal);
  if ((before < 0) == (after < 0)) return std::nullopt;
  Piercing result{.along = before / (before - after)};
  const Vec3 point = lerp(from, to, result.along);
  for (int i = 0; i < 3; ++i) {
    result.weights[i] = dot(area_vector({point, corners[next(i)], corners[previous(i)]}), normal) /
                        dot(normal, normal);
    if (result.weights[i] < 0) return std::nullopt;
  }
  return result;
}

}  // namespace muslin
