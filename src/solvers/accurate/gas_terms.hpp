#pragma once

#include <span>
#include <vector>

#include "solvers/accurate/linear_system.hpp"

namespace muslin {

/// The chambers' part in Newton's method. Each ties all its vertices together by a term of rank
/// one, which is kept out of the sparse factor and added by the formula of Sherman and Morrison.
class GasTerms {
 public:
  /// Keeps references. There is a law for each of the model's chambers, or none.
  GasTerms(const Model& model, std::span<const PressureLaw> laws);

  [[nodiscard]] double energy(std::span<const Vec3> points) const;

  /// Takes the volumes' derivatives there, for all that follows.
  void linearise(std::span<const Vec3> points);

  void add_forces(std::span<double> forces) const;

  /// Adds that share of the turning of the pressure with the cloth to the triangles' Hessians.
  void add_turning(std::span<const Vec3> points, double share, std::span<double> hessians) const;

  /// After each factorisation.
  void prepare(LinearSystem& system);

  /// Makes a solution of the system one of the system with the gas.
  [[nodiscard]] std::vector<double> corrected(std::vector<double> solution) const;

  /// Adds the forces that resist the volume's change of second order, on a step that leads to these
  /// points.
  void add_second_order(const std::vector<double>& step, std::span<const Vec3> points,
                        std::span<double> forces) const;

  /// The next Hessian takes the pressure that this share of the step aimed for.
  void assume(const std::vector<double>& step, double share);

 private:
  struct Term {
    const Chamber& chamber;
    PressureLaw law;
    double assumed_pressure = 0;
    double volume = 0;
    std::vector<double> gradient;  // Of the volume, by a change of pose.
    std::vector<double> response;  // To that as a force, with the earlier terms.
    double weight = 0;
  };

  const Model& model_;
  std::vector<Term> terms_;
};

}  // namespace muslin
