#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/tearing/torn_model.hpp"
#include "solvers/accurate/integrator.hpp"

namespace muslin {

/// What the accurate solver carries from one step to the next, besides the physical state.
struct AccurateMemory {
  /// From bytes(); or with none, as at the start. Throws Error if they do not fit the model.
  static AccurateMemory of(std::string_view bytes, const Model& model, const State& state);

  [[nodiscard]] std::string bytes() const;

  /// The model is as the split has left it.
  void follow(const Split& split, const Model& model);

  StepHistory history;
  int halvings = 0;               ///< Of the next step.
  double regularisation = 1;      ///< With which the last solve ended.
  std::vector<Contact> contacts;  ///< In order of their pairs, with their forces and their slip.
  bool may_be_tangled = true;
};

/// Of a time step. Cloth that a fast collider snags needs more than seven.
inline constexpr int most_halvings = 10;

}  // namespace muslin
