#include "lab/calibrate/shape_fit.hpp"
#include <algorithm>
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/statistics.hpp"
#include "lab/calibrate/response.hpp"

namespace muslin {
namespace {

struct Unknown {
  int ingredient = 0;
  double prior_deviation = 0;
  double negligible = 0;  // A smaller change from the start is not kept.
};

constexpr std::array unknowns{
    Unknown{ingredient::length, 1, 0}, Unknown{ingredient::anisotropy, 1, 0.1},
    Unknown{ingredient::curl, 0.08, 0.02}, Unknown{ingredient::unevenness, 0.3, 0.06},
    Unknown{ingredient::cockle, 0.12, 0.04}};

constexpr int chains = 4;
constexpr int warming_sweeps = 150;
constexpr int kept_sweeps = 450;

/// How much a statistic counts, and how far the surrogate itself may be off in it.
struct Trust {
  double weight = 0;
  double error = 0;
};

Trust trust_in(int index) {
  if (index == statistic::length) return {1, 0.01};
  if (index == statistic::folds) return {1, 0.06};
  // Neighbouring terms rise and fall together. Term 1 is nil about the centroid, and high terms
  // show the camera as much as the cloth.
  const int term = index - statistic::spectrum;
  return {term == 1 || term > 20 ? 0 : 0.5, 0.025};
}

/// A logarithm, by Student's t of five degrees, so that one odd drop does not decide.
double likelihood(const Forecast& expected, const Statistics& seen, int index) {
  const auto [weight, error] = trust_in(index);
  if (weight == 0) return 0;
  const double variance = 0.8 * (square(expected.deviation[index]) + square(error));
  const double tail = 1 + square(seen[index] - expected.mean[index]) / variance / 5;
  return -weight / 2 * std::log(variance * square(tail * tail * tail));
}

class Posterior {
 public:
  Posterior(std::span<const Drape> photos, const Rig& rig, const Recipe& start)
      : photos_(photos), start_(start) {
    for (const Drape& photo : photos) seen_.push_back(statistics_of(photo, rig));
  }

  /// The logarithm of the density, but for a constant.
  double operator()(const Recipe& recipe) const {
    if (!is_within_training(recipe)) return -HUGE_VAL;
    // Only the coefficient may speak for curl. Otherwise it would be made to explain the folds.
    Recipe level = recipe;
    level[ingredient::curl] = 0;
    const Forecast folds = forecast(level);
    const Forecast face_up = forecast(recipe);
    const Forecast face_down = forecast(turned(recipe, Face::down));
    // The model's own faults do not average out, so many outlines count as no more than a dozen.
    const double worth = 1 / (1 + count(seen_) / 12.0);
    double sum = 0;
    for (int i = 0; i < count(seen_); ++i) {
      const double up = likelihood(face_up, seen_[i], statistic::length);
      const double down = likelihood(face_down, seen_[i], statistic::length);
      const double either = std::max(up, down) + std::log1p(std::exp(-std::abs(up - down)));
      const double known = photos_[i].face == Face::up ? up : down;
      sum += photos_[i].face ? known : either;
      for (int k = statistic::folds; k < count(folds.mean); ++k) {
        sum += worth * likelihood(folds, seen_[i], k);
      }
    }
    for (const Unknown& unknown : unknowns) {
      sum -= square((recipe[unknown.ingredient] - start_[unknown.ingredient]) /
                    unknown.prior_deviation) /
             2;
    }
    return sum;
  }

 private:
  std::span<const Drape> photos_;
  Recipe start_;
  std::vector<Statistics> seen_;
};

/// Metropolis steps in one unknown at a time, whose sizes adapt while the chain warms.
std::vector<Recipe> run_chain(const Posterior& posterior, Recipe recipe, Random random) {
  for (const int i : {ingredient::anisotropy, ingredient::unevenness}) {
    recipe[i] = random.uniform(0, 0.7 * recipe_ranges[i].high);
  }
  double density = posterior(recipe);
  std::array<double, unknowns.size()> strides{};
  strides.fill(0.1);
  std::vector<Recipe> samples;
  for (int sweep = -warming_sweeps; sweep < kept_sweeps; ++sweep) {
    for (int i = 0; i < count(unknowns); ++i) {
      Recipe trial = recipe;
      trial[unknowns[i].ingredient] += strides[i] * random.normal();
      const double trial_density = posterior(trial);
      const bool accepted = std::log(random.uniform()) < trial_density - density;
      if (accepted) std::tie(recipe, density) = std::pair(trial, trial_density);
      if (sweep < 0) strides[i] *= accepted ? 1.15 : 0.91;
    }
    if (sweep >= 0) samples.push_back(recipe);
  }
  return samples;
}

/// Without any chain that is caught on a far lower peak.
std::vector<Recipe> samples_of(const Posterior& posterior, const Recipe& start,
                               std::uint64_t seed) {
  std::array<std::vector<Recipe>, chains> runs;
  std::array<double, chains> heights{};
  parallel_for(chains, 1, [&](int chain) {
    runs[chain] = run_chain(posterior, start, Random(seed, chain));
    heights[chain] = mean(runs[chain], posterior);
  });
  std::vector<Recipe> samples;
  for (int chain = 0; chain < chains; ++chain) {
    if (heights[chain] < std::ranges::max(heights) - 3) continue;
    samples.insert(samples.end(), runs[chain].begin(), runs[chain].end());
  }
  return samples;
}

}  // namespace

double expected_length(const Recipe& recipe, std::span<const Drape> photos) {
  const double up = forecast(recipe).mean[statistic::length];
  const double down = forecast(turned(recipe, Face::down)).mean[statistic::length];
  return mean(photos, [&](const Drape& photo) {
    if (!photo.face) return (up + down) / 2;
    return photo.face == Face::up ? up : down;
  });
}

ShapeFit fit_shape(std::span<const Drape> photos, const Rig& rig, const Recipe& start,
                   std::uint64_t seed) {
  const Posterior posterior(photos, rig, start);
  std::vector<Recipe> samples = samples_of(posterior, start, seed);
  if (std::ranges::none_of(photos, [](const Drape& photo) { return photo.face.has_value(); })) {
    for (Recipe& sample : samples) {
      sample[ingredient::curl] = std::copysign(sample[ingredient::curl], start[ingredient::curl]);
    }
  }

  ShapeFit fit{start};
  for (const auto& [index, prior_deviation, negligible] : unknowns) {
    const auto value = [own = index](const Recipe& sample) { return sample[own]; };
    const double change = std::abs(mean(samples, value) - start[index]);
    const double error = deviation(samples, value);
    // No real cloth is flawless, so its irregularity need not be proved.
    const bool is_shown = change > 2 * error || index >= ingredient::unevenness;
    if (is_shown && change > negligible) fit.recipe[index] = mean(samples, value);
    if (index == ingredient::anisotropy) fit.anisotropy_determined = is_shown || error < 0.15;
    if (index == ingredient::length) fit.length_error = error;
  }
  for (int round = 0; round < 5; ++round) {
    fit.recipe[ingredient::length] +=
        0.8 * (mean_length_statistic(photos) - expected_length(fit.recipe, photos));
  }
  return fit;
}

}  // namespace muslin
