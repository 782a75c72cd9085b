#include "lab/calibrate/surrogate.hpp"
#include <fmt/core.h>
#include <algorithm>
#include "lab/calibrate/response.hpp"

namespace muslin {
namespace {

constexpr std::array<float, network::weight_count> weights{
#include "lab/calibrate/weights.inc"
};

/// The name of the first parameter that lies outside its range; empty if none does.
std::string_view stray_of(const DrapeParameters& parameters) {
  for (int i = 0; i < count(parameters); ++i) {
    const auto& [name, low, high] = parameter_ranges[i];
    if (!(parameters[i] >= low && parameters[i] <= high)) return name;
  }
  return {};
}

}  // namespace

Prediction prediction(const DrapeParameters& parameters) {
  return network::prediction(weights, parameters);
}

bool is_within_training(const DrapeParameters& parameters) { return stray_of(parameters).empty(); }

std::optional<DrapeParameters> starting_parameters(std::span<const Drape> photos,
                                                   const Fabric& prior,
                                                   const CalibrationSettings& settings,
                                                   std::vector<std::string>& warnings) {
  if (!settings.surrogate) return std::nullopt;
  DrapeParameters parameters = parameters_of(prior, settings.rig);
  const double target = mean_length_statistic(photos);
  parameters[parameter::length] = target;
  for (int round = 0; round < 3 && is_within_training(parameters); ++round) {
    parameters[parameter::length] += target - prediction(parameters).mean[statistic::length];
  }
  const std::string_view stray =
      settings.rig.specimen_length ? "a rectangle" : stray_of(parameters);
  if (stray.empty()) return parameters;
  warnings.push_back(fmt::format(
      "the surrogate steps aside, since {} is outside its training; simulations alone are used",
      stray));
  return std::nullopt;
}

}  // namespace muslin
