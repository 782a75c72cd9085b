#include "geometry/mass_properties.hpp"

#include "geometry/box.hpp"
#include "geometry/enclosure.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

// Over a simplex with n corners p, the mean of x x^T is (sum of p p^T + s s^T) / (n (n + 1)), where
// s is their sum. A solid is a sum of signed tetrahedra, whose fourth corner is the origin.
MassProperties mass_properties(const Mesh& mesh) {
  const Box3 box = bounds(mesh.positions);
  const Vec3 origin = centre(box);
  const Enclosure enclosure(mesh.triangles);
  constexpr double flat = 1e-9;  // Of the cube on its diagonal.
  const bool is_solid = enclosure.holes.empty() &&
                        enclosure.volume(mesh.positions) > flat * std::pow(diagonal(box), 3);
  const int corners = is_solid ? 4 : 3;
  double total = 0;
  Vec3 first;
  Mat3 second{};
  for (const Triangle& triangle : mesh.triangles) {
    std::array<Vec3, 3> points = gather(mesh.positions, triangle);
    for (Vec3& point : points) point = point - origin;
    const auto [a, b, c] = points;
    const double size = is_solid ? dot(a, cross(b, c)) / 6 : norm(area_vector(points));
    const Vec3 sum = a + b + c;
    total += size;
    first += size / corners * sum;
    second = second + size / (corners * (corners + 1)) *
                          (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum));
  }
  const Vec3 middle = first / total;
  const Mat3 spread = 1 / total * second + -1 * outer(middle, middle);
  return {origin + middle, scaling(trace(spread)) + -1 * spread};
}

}  // namespace muslin
