#pragma once

#include <span>
#include <vector>

#include "physics/derivatives.hpp"

namespace muslin {

/// One iteration of Newton's method. The pose goes along the parabola
/// t * share * step + t^2 * bend.
struct NewtonMove {
  const std::vector<double>& step;  ///< The full Newton step.
  double share = 1;                 ///< Of it, that was allowed.
  const std::vector<double>& bend;  ///< Empty for a straight line.
  double t = 0;                     ///< That the line search chose; 0 if the pose stays.
};

/// One force, as a part of the energy that a solve minimises. Inertia and drag are such parts too,
/// in the incremental potential of one implicit time step.
class Term {
 public:
  virtual ~Term() = default;

  /// In J, up to a constant.
  [[nodiscard]] virtual double energy(const Pose& pose) const = 0;

  /// Adds the energy, its exact gradient, and a Hessian. That is exact without `regularisation`,
  /// and positive semidefinite from a regularisation of 1 on.
  virtual void differentiate(const Pose& pose, double regularisation, Derivatives& sum) = 0;

  /// For a term that is very stiff in something that is not linear in the pose, such as a length:
  /// adds the forces that resist its change of second order, on a step that leads to `ahead`.
  virtual void add_second_order(const std::vector<double>& /*step*/, const Pose& /*ahead*/,
                                std::span<double> /*forces*/) {}

  /// For a term that iterates on its own stress or multiplier, beside the pose: updates that.
  virtual void follow(const Pose& /*from*/, const NewtonMove& /*move*/) {}
};

}  // namespace muslin
