#include "lab/instruments/resolution.hpp"

#include <fmt/core.h>

#include <cmath>

#include "muslin/error.hpp"

namespace muslin {

void check_resolution(double resolution, double area) {
  check_plausible("resolution", resolution, quantities::resolution);
  constexpr double most_vertices = 200'000;
  const double finest = std::sqrt(area / most_vertices);
  if (resolution < finest) {
    throw Error(fmt::format("a resolution of {} needs more than {} vertices; use {} or more",
                            format_quantity(resolution, "mm"), most_vertices,
                            format_quantity(1.05 * finest, "mm", 2)));
  }
}

std::vector<double> resolution_ladder(double coarsest, double finest) {
  if (finest >= coarsest) return {finest};
  const int steps = static_cast<int>(std::ceil(std::log(finest / coarsest) / std::log(0.4)));
  std::vector<double> ladder(steps + 1, finest);
  for (int step = 0; step < steps; ++step) {
    ladder[step] = coarsest * std::pow(finest / coarsest, 1.0 * step / steps);
  }
  return ladder;
}

void warn_if_coarse(double resolution, double bending_length, std::vector<std::string>& warnings) {
  constexpr double coarsest_share = 0.75;
  if (resolution <= coarsest_share * bending_length) return;
  warnings.push_back(
      fmt::format("a resolution of {} is coarse for a bending length of {}; the result may change "
                  "on a finer mesh",
                  format_quantity(resolution, "mm", 2), format_quantity(bending_length, "mm", 2)));
}

}  // namespace muslin
