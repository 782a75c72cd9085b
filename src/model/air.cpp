#include "model/air.hpp"

#include "base/random.hpp"

namespace muslin {

std::array<Eddy, eddy_count> eddies_of(const Air& air) {
  std::array<double, eddy_count> sizes{};
  double energy = 0;
  for (int i = 0; i < eddy_count; ++i) {
    sizes[i] = 0.3 * std::pow(10 / 0.3, i / (eddy_count - 1.0));
    energy += square(std::cbrt(sizes[i])) / 6;  // Kolmogorov: speed grows as the cube root of size.
  }
  Random random(air.seed);
  const auto random_direction = [&] {
    return normalized({random.normal(), random.normal(), random.normal()});
  };
  std::array<Eddy, eddy_count> eddies;
  for (int i = 0; i < eddy_count; ++i) {
    const Vec3 across = random_direction();
    eddies[i] = {.waves = 2 * pi / sizes[i] * across,
                 .flow = air.gusts * norm(air.wind) * std::cbrt(sizes[i]) / std::sqrt(energy) *
                         normalized(reject(random_direction(), across)),
                 .phase = random.uniform(0, 2 * pi)};
  }
  return eddies;
}

std::vector<Vec3> wind_at(const Air& air, const std::vector<Vec3>& places, double time) {
  std::vector<Vec3> winds(places.size(), air.wind);
  if (!is_gusty(air)) return winds;
  for (const auto& [waves, flow, phase] : eddies_of(air)) {
    for (int i = 0; i < count(places); ++i) {
      winds[i] += std::sin(dot(waves, places[i] - time * air.wind) + phase) * flow;
    }
  }
  return winds;
}

}  // namespace muslin
