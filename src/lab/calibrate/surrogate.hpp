#pragma once

#include "lab/calibrate/network.hpp"
#include "muslin/calibrate.hpp"

namespace muslin {

/// By the weights that `make surrogate` trained.
Forecast forecast(const Recipe& recipe);

bool is_within_training(const Recipe& recipe);

/// The prior's recipe, with the bending length that the photos' coefficient suggests. Nothing if
/// the surrogate is not wanted; or if it was not trained there, which a warning then says.
std::optional<Recipe> starting_recipe(std::span<const Drape> photos, const Fabric& prior,
                                      const CalibrationSettings& settings,
                                      std::vector<std::string>& warnings);

/// The recipe with its face that way.
inline Recipe turned(Recipe recipe, Face face) {
  if (face == Face::down) recipe[ingredient::curl] *= -1;
  return recipe;
}

}  // namespace muslin
