#pragma once

#include <span>

#include "model/controls.hpp"
#include "physics/term.hpp"

namespace muslin {

/// Stiff springs that begin where vertices go too far from their skinned places, or behind them.
class LeashTerm : public Term {
 public:
  /// Keeps references. The masses are by vertex.
  LeashTerm(std::span<const Leash> leashes, std::span<const double> masses)
      : leashes_(leashes), masses_(masses) {}

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;

  /// The most that any vertex has gone farther beyond its limits between two poses, m.
  [[nodiscard]] double overshoot(std::span<const Vec3> before, std::span<const Vec3> after) const;

 private:
  std::span<const Leash> leashes_;
  std::span<const double> masses_;
};

}  // namespace muslin
