#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"
#include "physics/term.hpp"

namespace muslin {

/// The gas in one chamber. Its stiffness joins all the chamber's vertices, by a matrix of rank one.
class PressureTerm : public Term {
 public:
  /// Keeps references.
  PressureTerm(const Mesh& mesh, const Chamber& chamber, PressureLaw law)
      : mesh_(mesh), chamber_(chamber), law_(law) {}

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;
  void add_second_order(const std::vector<double>& step, const Pose& ahead,
                        std::span<double> forces) override;
  void follow(const Pose& from, const NewtonMove& move) override;

  [[nodiscard]] GasState state_at(const Pose& pose) const;

 private:
  void add_turning(std::span<const Vec3> points, double pressure, Hessian& hessian) const;

  const Mesh& mesh_;
  const Chamber& chamber_;
  PressureLaw law_;
  double assumed_pressure_ = 0;  // That the last iteration aimed for; the Hessian takes it.
  double volume_ = 0;            // Where it was last differentiated.
  std::vector<double> volume_gradient_;
};

}  // namespace muslin
