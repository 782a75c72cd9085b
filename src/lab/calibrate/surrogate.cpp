#include "lab/calibrate/surrogate.hpp"
#include <fmt/core.h>
#include <algorithm>
#include "lab/calibrate/response.hpp"

namespace muslin {
namespace {

constexpr std::array<float, network::weight_count> weights{
#include "lab/calibrate/weights.inc"
};

/// The name of the first ingredient that lies outside its range; empty if none does.
std::string_view stray_of(const Recipe& recipe) {
  for (int i = 0; i < count(recipe); ++i) {
    const auto& [name, low, high] = recipe_ranges[i];
    if (!(recipe[i] >= low && recipe[i] <= high)) return name;
  }
  return {};
}

}  // namespace

Forecast forecast(const Recipe& recipe) { return network::forecast(weights, recipe); }

bool is_within_training(const Recipe& recipe) { return stray_of(recipe).empty(); }

std::optional<Recipe> starting_recipe(std::span<const Drape> photos, const Fabric& prior,
                                      const CalibrationSettings& settings,
                                      std::vector<std::string>& warnings) {
  if (!settings.surrogate) return std::nullopt;
  Recipe recipe = recipe_of(prior, settings.rig);
  const double target = mean_length_statistic(photos);
  recipe[ingredient::length] = target;
  for (int round = 0; round < 3 && is_within_training(recipe); ++round) {
    recipe[ingredient::length] += target - forecast(recipe).mean[statistic::length];
  }
  const std::string_view stray = settings.rig.specimen_length ? "a rectangle" : stray_of(recipe);
  if (stray.empty()) return recipe;
  warnings.push_back(fmt::format(
      "the surrogate steps aside, since {} is outside its training; simulations alone are used",
      stray));
  return std::nullopt;
}

}  // namespace muslin
