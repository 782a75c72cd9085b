#pragma once

#include <vector>

#include "model/air.hpp"
#include "model/state.hpp"
#include "physics/implicit_step.hpp"
#include "physics/term.hpp"

namespace muslin {

/// The air's drag and lift, by DragLaw. The normals and the flow's speed are those of the step's
/// start, so the force is linear in the velocity at its end.
class DragTerm : public Term {
 public:
  /// Keeps a reference to the step.
  DragTerm(const Model& model, const State& start, const ImplicitStep& step, const Air& air,
           double end_time);

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;

 private:
  const ImplicitStep& step_;
  std::vector<Vec3> winds_;        // By vertex, m/s.
  std::vector<Mat3> resistances_;  // From the flow past a vertex to the force on it, kg/s.
};

}  // namespace muslin
