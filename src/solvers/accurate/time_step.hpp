#pragma once

#include <vector>

#include "model/forcing.hpp"
#include "physics/contact.hpp"
#include "physics/cords.hpp"
#include "physics/drag.hpp"
#include "physics/elasticity.hpp"
#include "physics/inertia.hpp"
#include "physics/leashes.hpp"
#include "physics/pressure.hpp"
#include "physics/soft_pins.hpp"
#include "physics/weight.hpp"
#include "physics/yielding.hpp"
#include "solvers/accurate/memory.hpp"
#include "solvers/accurate/rigid_step.hpp"

namespace muslin {

/// What is prescribed for one time step.
struct StepInputs {
  double end_time = 0;  ///< s
  double length = 0;    ///< s
  std::vector<Hold> holds;
  std::vector<Leash> leashes;
  // Of the surfaces: the cloth's as the step starts, and then the colliders'.
  std::vector<Vec3> start_points;     ///< With the dents and displacements that they had.
  std::vector<Vec3> animated_points;  ///< As their animations have them at the end.
  std::vector<Vec3> start_colliders;  ///< Theirs alone, as their animations had them.
};

/// The incremental potential of one time step: every force, as a term. To add a force, add its term
/// here and to terms().
struct TimeStep {
  /// Keeps references. The elasticity must be that of this step's shell.
  TimeStep(const Forcing& forcing, const StepInputs& own_inputs, const State& start,
           const AccurateMemory& memory, ElasticTerm& own_elasticity, const Surfaces& surfaces,
           SolidSearch& solids);
  TimeStep(const TimeStep&) = delete;
  TimeStep& operator=(const TimeStep&) = delete;

  std::vector<Term*> terms();

  const Mesh& mesh;
  const StepInputs& inputs;
  double spacing;  ///< The usual length of an edge of cloth, m.
  Integrator integrator;

  ElasticTerm& elasticity;
  WeightTerm weight;
  InertiaTerm inertia;
  DragTerm drag;
  SoftPinTerm soft_pins;
  CordTerm cords;
  std::vector<PressureTerm> pressures;  ///< By chamber.
  LeashTerm leashes;
  RigidStep rigids;
  YieldingTerm yielding;
  ContactTerm contact;
};

}  // namespace muslin
