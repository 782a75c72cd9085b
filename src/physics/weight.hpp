#pragma once

#include <vector>

#include "model/model.hpp"
#include "physics/term.hpp"

namespace muslin {

/// Gravity on the cloth, and the buoyancy of the gas in it. Both are dead loads.
class WeightTerm : public Term {
 public:
  /// Heights are counted from the positions, so that the energy keeps its digits.
  WeightTerm(const Model& model, std::vector<Vec3> positions, double air_density = 0);

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;

 private:
  std::vector<Vec3> origins_;
  std::vector<Vec3> forces_;  // N
};

}  // namespace muslin
