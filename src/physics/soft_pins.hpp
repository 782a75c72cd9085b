#pragma once

#include <span>
#include <vector>

#include "model/controls.hpp"
#include "physics/term.hpp"

namespace muslin {

/// A spring of no length from each held vertex to its target.
class SoftPinTerm : public Term {
 public:
  /// Rigid holds are left out: their vertices are no unknowns.
  explicit SoftPinTerm(std::span<const Hold> holds);

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;

 private:
  std::vector<Hold> holds_;
};

}  // namespace muslin
