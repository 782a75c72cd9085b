#include "lab/drape/drape.hpp"

#include <algorithm>
#include <numeric>

#include "base/statistics.hpp"
#include "geometry/polygon.hpp"
#include "lab/drape/rig.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

std::vector<double> spectrum_of(std::vector<double> radius, double disc_radius) {
  for (double& sample : radius) sample -= disc_radius;
  std::vector<double> spectrum(spectrum_terms);
  for (int k = 0; k < spectrum_terms; ++k) spectrum[k] = std::abs(fourier_term(radius, k));
  const double total = std::accumulate(spectrum.begin(), spectrum.end(), 0.0);
  if (total == 0) spectrum[0] = 1;  // The disc itself: a circle, like any other.
  for (double& term : spectrum) term /= total > 0 ? total : 1;
  return spectrum;
}

}  // namespace

std::complex<double> fourier_term(std::span<const double> samples, int k) {
  const std::complex<double> step = std::polar(1.0, -2 * pi * k / count(samples));
  std::complex<double> phase = 1.0 / count(samples);
  std::complex<double> sum = 0;
  for (const double sample : samples) {
    sum += sample * phase;
    phase *= step;
  }
  return sum;
}

std::vector<double> prominences(std::span<const double> samples, double least) {
  const int size = count(samples);
  // A peak's key saddle: the lowest point on the way to a higher one. Of equal heights, the earlier
  // counts as higher.
  const auto valley = [&](int peak, int direction) {
    double lowest = samples[peak];
    for (int distance = 1; distance < size; ++distance) {
      const int i = (peak + direction * distance + size) % size;
      if (std::pair(samples[i], -i) > std::pair(samples[peak], -peak)) break;
      lowest = std::min(lowest, samples[i]);
    }
    return lowest;
  };
  std::vector<double> result;
  for (int peak = 0; peak < size; ++peak) {
    const double prominence = samples[peak] - std::max(valley(peak, -1), valley(peak, 1));
    if (prominence >= least) result.push_back(prominence);
  }
  return result;
}

double fold_depth(const Drape& drape) {
  return drape.fold_depths.empty() ? 0 : mean(drape.fold_depths, std::identity());
}

Drape measure(std::span<const Vec2> outline, const Rig& rig) {
  check(rig);
  Drape drape{.area = std::abs(signed_area(outline))};
  if (!std::isnormal(drape.area)) throw Error("the outline encloses no area");
  drape.coefficient = (drape.area - disc_area(rig)) / (specimen_area(rig) - disc_area(rig));
  drape.centroid = centroid(outline);
  drape.radius = farthest_crossings(outline, drape.centroid, radius_samples);
  drape.fold_depths = prominences(drape.radius, least_fold_depth);
  drape.spectrum = spectrum_of(drape.radius, rig.disc / 2);
  return drape;
}

double similarity(const Drape& a, const Drape& b) {
  double sum = 0;
  for (int k = 0; k < std::min(count(a.spectrum), count(b.spectrum)); ++k) {
    sum += std::min(a.spectrum[k], b.spectrum[k]);
  }
  return std::min(sum, 1.0);
}

}  // namespace muslin
