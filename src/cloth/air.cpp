#include "cloth/air.hpp"

#include "core/random.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

std::vector<Vec3> wind_at(const Air& air, const std::vector<Vec3>& places, double time) {
  std::vector<Vec3> winds(places.size(), air.wind);
  const double strength = air.gusts * norm(air.wind);
  if (strength == 0) return winds;

  constexpr int eddies = 16;
  std::array<double, eddies> sizes{};
  double energy = 0;
  for (int i = 0; i < eddies; ++i) {
    sizes[i] = 0.3 * std::pow(10 / 0.3, i / (eddies - 1.0));
    energy += square(std::cbrt(sizes[i])) / 6;  // Kolmogorov: speed grows as the cube root of size.
  }
  Random random(air.seed);
  const auto random_direction = [&] {
    return normalized({random.normal(), random.normal(), random.normal()});
  };
  for (const double size : sizes) {
    const Vec3 across = random_direction();
    const Vec3 flow = strength * std::cbrt(size) / std::sqrt(energy) *
                      normalized(reject(random_direction(), across));
    const double phase = random.uniform(0, 2 * pi);
    for (int i = 0; i < count(places); ++i) {
      winds[i] += std::sin(2 * pi / size * dot(across, places[i] - time * air.wind) + phase) * flow;
    }
  }
  return winds;
}

std::vector<Mat3> air_resistance(const Air& air, const std::vector<Triangle>& triangles,
                                 const std::vector<Vec3>& positions,
                                 const std::vector<Vec3>& airflow) {
  constexpr double plate_drag = 1.2;      // Of a square plate across the flow.
  constexpr double skin_friction = 0.02;  // Of both faces.
  std::vector<Mat3> resistance(positions.size());
  for (const Triangle& triangle : triangles) {
    const Vec3 area = area_vector(gather(positions, triangle));
    if (!std::isnormal(norm(area))) continue;
    const Mat3 shape =
        plate_drag / norm(area) * outer(area, area) + scaling(skin_friction * norm(area));
    for (const int vertex : triangle) {
      resistance[vertex] = resistance[vertex] + air.density * norm(airflow[vertex]) / 6 * shape;
    }
  }
  return resistance;
}

}  // namespace muslin
