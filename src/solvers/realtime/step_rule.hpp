#pragma once

#include <span>

#include "model/model.hpp"
#include "muslin/solver.hpp"
#include "solvers/realtime/shell/rest.hpp"

namespace muslin {

/// How one drive is divided. Stretch and contact forces are found in each step, bending and drag in
/// each stride, the pairs that touch in each round, and the masses in each period.
struct Steps {
  [[nodiscard]] int in_period() const { return strides * stride; }
  [[nodiscard]] int total() const { return periods * in_period(); }

  int periods = 1;
  int strides = 1;  ///< In a period.
  int stride = 1;   ///< In steps.
  int rounds = 1;   ///< In a period.
};

/// The one rule for the length of a step. It looks at the fabrics and at the size of each cloth,
/// and never at how they move.
class StepRule {
 public:
  /// The bounds are by triangle.
  StepRule(const Model& model, std::span<const Bounds> bounds, const RealtimeSettings& settings);

  [[nodiscard]] Steps steps_in(double duration) const;

  /// The size below which motion is slowed by added mass, over that without a budget.
  [[nodiscard]] double coarsening() const { return step_ / true_step_; }

  /// That size, m. It is the way that a wave of stretch goes in one step.
  [[nodiscard]] double resolution() const { return resolution_; }

  /// The viscosity of a fabric's membrane over its stiffness, in steps of that length.
  [[nodiscard]] double dashpot(int fabric, double step) const;
  [[nodiscard]] int fabrics() const { return count(wave_speeds_); }

 private:
  std::vector<double> wave_speeds_;  // By fabric, m/s.
  double resolution_ = INFINITY;
  double true_step_ = INFINITY;
  double step_ = 0;
  double stride_ = INFINITY;  // The longest, s.
  double round_ = 0;          // Likewise.
  std::optional<int> budget_;
};

}  // namespace muslin
