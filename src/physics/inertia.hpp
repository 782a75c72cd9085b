#pragma once

#include <span>

#include "physics/implicit_step.hpp"
#include "physics/term.hpp"

namespace muslin {

/// The kinetic energy of the change in velocity that a step's forces cause.
class InertiaTerm : public Term {
 public:
  /// Keeps references.
  InertiaTerm(std::span<const double> masses, const ImplicitStep& step)
      : masses_(masses), step_(step) {}

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;

 private:
  std::span<const double> masses_;
  const ImplicitStep& step_;
};

}  // namespace muslin
