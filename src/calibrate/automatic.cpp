#include <fmt/core.h>

#include <algorithm>

#include "calibrate/methods.hpp"
#include "calibrate/response.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/statistics.hpp"
#include "drape/drape.hpp"
#include "drape/rig.hpp"
#include "fabric/fabric.hpp"
#include "lab/drapemeter.hpp"

namespace muslin {
namespace {

constexpr int default_budget = 36;
constexpr int drops_per_round = 4;  // Fixed, so that the result does not depend on the threads.
constexpr int usual_simulations = 16;

constexpr double probing_anisotropy = 0.25;
const double largest_anisotropy = std::log(16.0) / 3;  // Rigidities of 16 to 1.

/// Logarithms of the mean bending length over the overhang, and of the warp's over the weft's.
struct Guess {
  double log_length = 0;
  double anisotropy = 0;
};

struct Round {
  Guess guess;
  std::vector<Drape> drops;
  bool converged = true;
};

/// Term 2 of the radius: how far the outline is an ellipse. Negative real if it is long up the
/// picture.
std::complex<double> ellipticity(const Drape& drape) { return fourier_term(drape.radius, 2); }

double anisotropy_of(const Fabric& fabric) {
  return std::log(fabric.bending.warp / fabric.bending.weft) / 3;
}

class Search {
 public:
  Search(std::span<const Drape> photos, const Fabric& prior, const CalibrationSettings& settings)
      : photos_(photos),
        prior_(prior),
        settings_(settings),
        budget_(settings.max_simulations.value_or(default_budget)),
        target_(std::clamp(mean_coefficient(photos), lowest_coefficient, highest_coefficient)),
        // A rectangle's outline is long for its shape's sake, which hides its grain.
        fits_anisotropy_(!settings.rig.specimen_length),
        progress_(settings.progress, std::min(budget_, usual_simulations)) {}

  Calibration run() {
    Guess guess{.log_length = nominal_log_length(target_), .anisotropy = anisotropy_of(prior_)};
    const int last_round = std::min(drops_per_round, (budget_ + 1) / 2);
    if (fits_anisotropy_ && budget_ > last_round &&
        std::abs(guess.anisotropy) < probing_anisotropy) {
      guess.anisotropy = std::copysign(probing_anisotropy, guess.anisotropy);
    }
    bool settled = false;
    while (!settled && simulations_ + last_round < budget_) {
      simulate(guess, std::min(drops_per_round, budget_ - last_round - simulations_));
      if (fits_anisotropy_ && count(rounds_) <= anisotropy_rounds) {
        guess.anisotropy = fit_anisotropy();
      }
      guess.log_length = fit_log_length(guess.anisotropy);
      settled = count(rounds_) >= 2 && is_close(rounds_.back().guess, guess);
    }
    simulate(guess, last_round);

    Calibration result{.fabric = fabric_for(guess),
                       .anisotropy_determined = anisotropy_determined_,
                       .drops = rounds_.back().drops,
                       .simulations = simulations_,
                       .converged = rounds_.back().converged};
    if (!result.converged) {
      result.warnings.emplace_back("a drop of the fitted fabric missed the solver's tolerance");
    }
    if (!settled) {
      result.warnings.push_back(fmt::format(
          "the fit had not settled when it reached its limit of {} simulations", budget_));
    }
    return result;
  }

 private:
  static constexpr int anisotropy_rounds = 3;  // After these it is held, so the length can settle.

  static bool is_close(Guess a, Guess b) {
    return std::abs(a.log_length - b.log_length) < 0.03 &&
           std::abs(a.anisotropy - b.anisotropy) < 0.08;
  }

  [[nodiscard]] Fabric fabric_for(Guess guess) const {
    const auto rigidity = [&](double log_length) {
      return rigidity_for(overhang(settings_.rig) * std::exp(log_length), prior_.weight);
    };
    Fabric fabric = prior_;
    fabric.bending = {.warp = rigidity(guess.log_length + guess.anisotropy / 2),
                      .weft = rigidity(guess.log_length - guess.anisotropy / 2)};
    if (prior_.bending.bias) {
      fabric.bending.bias = bias_for(fabric.bending, relative_twist(prior_.bending));
    }
    return rounded(fabric);
  }

  void simulate(Guess guess, int drops) {
    const Drapemeter drapemeter(fabric_for(guess), settings_.rig, default_resolution(settings_.rig),
                                settings_.solver);
    std::vector<Drop> results(drops);
    parallel_for(drops, 1, [&](int i) {
      results[i] = drapemeter.drop(settings_.seed, simulations_ + i);
      progress_.advance();
    });
    simulations_ += drops;
    Round& round = rounds_.emplace_back(Round{.guess = guess});
    for (Drop& result : results) {
      round.drops.push_back(std::move(result.drape));
      round.converged = round.converged && result.report.converged;
    }
  }

  /// How far a round's drops were from the target, as a change of the nominal log length.
  [[nodiscard]] double shortfall(const Round& round) const {
    return nominal_log_length(target_) - nominal_log_length(mean_coefficient(round.drops));
  }

  /// Each round says where the target lies. Those that came nearest count most.
  [[nodiscard]] double fit_log_length(double anisotropy) const {
    const double gain = correction_gain();
    double sum = 0;
    double total_weight = 0;
    for (const Round& round : rounds_) {
      constexpr double drop_error = 0.02;
      const double step = gain * shortfall(round);
      const double weight = 1 / (square(drop_error) / count(round.drops) + square(0.3 * step) +
                                 square(0.15 * (anisotropy - round.guess.anisotropy)));
      sum += weight * (round.guess.log_length + step);
      total_weight += weight;
    }
    return std::clamp(sum / total_weight, std::log(0.03), std::log(5.0));
  }

  /// The true over the nominal change of log length, by ridge regression over the rounds.
  [[nodiscard]] double correction_gain() const {
    constexpr double ridge = 0.08 * 0.08;
    const double centre = mean(rounds_, [&](const Round& round) { return shortfall(round); });
    double covariance = ridge;
    double variance = ridge;
    for (const Round& round : rounds_) {
      covariance -= (shortfall(round) - centre) * round.guess.log_length;
      variance += square(shortfall(round) - centre);
    }
    return std::clamp(covariance / variance, 0.4, 2.0);
  }

  /// A stiffer warp stretches the outline along it. Photos may lie any way round, so only the size
  /// of their ellipticity tells, and only as far as it exceeds that of chance folds.
  double fit_anisotropy() {
    double response = 0;
    double leverage = 0;
    for (const Round& round : rounds_) {
      for (const Drape& drop : round.drops) {
        response += round.guess.anisotropy * ellipticity(drop).real();
        leverage += square(round.guess.anisotropy);
      }
    }
    const double slope = response / leverage;
    double chance = 0;
    for (const Round& round : rounds_) {
      for (const Drape& drop : round.drops) {
        chance += std::norm(ellipticity(drop) - slope * round.guess.anisotropy) / simulations_;
      }
    }
    const double excess =
        mean(photos_, [](const Drape& photo) { return std::norm(ellipticity(photo)); }) - chance;
    const double noise = chance * std::sqrt(1.0 / count(photos_) + 1.0 / simulations_);
    const bool responds = square(slope) * leverage > 4 * chance;
    anisotropy_determined_ = responds && (excess > 2 * noise || anisotropy_of(prior_) != 0);
    if (!anisotropy_determined_) return anisotropy_of(prior_);
    const double size = std::sqrt(std::max(excess, 0.0)) / std::abs(slope);
    return std::copysign(std::min(size, largest_anisotropy), anisotropy_of(prior_));
  }

  std::span<const Drape> photos_;
  const Fabric& prior_;
  const CalibrationSettings& settings_;
  int budget_;
  double target_;
  bool fits_anisotropy_;
  ProgressCounter progress_;
  std::vector<Round> rounds_;
  int simulations_ = 0;
  bool anisotropy_determined_ = false;
};

}  // namespace

Calibration fit_statistics(std::span<const Drape> photos, const Fabric& prior,
                           const CalibrationSettings& settings) {
  Calibration result = Search(photos, prior, settings).run();
  result.converged = result.converged && matches_coefficient(photos, result.drops);
  return result;
}

}  // namespace muslin
