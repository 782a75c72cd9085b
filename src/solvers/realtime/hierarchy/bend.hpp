#pragma once

#include <vector>

#include "solvers/realtime/hierarchy/level.hpp"
#include "solvers/realtime/hierarchy/spring.hpp"
#include "solvers/realtime/step_plan.hpp"

namespace muslin {

/// The three curvatures at a particle, each a weighted sum of its neighbours' heights.
struct Bend {
  struct Term {
    int particle = 0;
    Vec3 weights;  ///< Scaled so that the energy is half the square of each sum, J^(1/2)/m.
  };

  int centre = 0;
  std::vector<Term> terms;        ///< The normal is (first - second) x (third - fourth).
  Vec3 rest;                      ///< The sums at rest.
  std::array<Spring, 2> springs;  ///< Of the first two sums, for the whole rigidity.
  double share = 0;               ///< Of the rigidity, which this level bears.
  double creased_share = 0;       ///< To which that may grow as the arms fold together.
  double arms_area = 0;           ///< The length of their cross product at rest, m2.
  double damping = 0;             ///< Its viscosity over the whole rigidity, s.
};

/// One for each particle that is not wholly clamped.
std::vector<Bend> fit_bends(const Level& level);

/// Takes on as much rigidity and viscosity as the level can bear in the steps of that plan.
void bear_bending(Level& level, StepPlan plan, std::vector<Bend>& bends);

}  // namespace muslin
