#pragma once

#include <span>
#include <vector>

#include "model/forcing.hpp"
#include "physics/contact.hpp"
#include "physics/drag.hpp"
#include "physics/elasticity.hpp"
#include "physics/inertia.hpp"
#include "physics/pressure.hpp"
#include "physics/soft_pins.hpp"
#include "physics/weight.hpp"
#include "solvers/accurate/integrator.hpp"

namespace muslin {

/// The incremental potential of one time step: every force, as a term. To add a force, add its term
/// here and to terms().
struct TimeStep {
  /// Keeps a reference to the forcing's model. `holds` and `colliders` are those of the step's end.
  TimeStep(const Forcing& forcing, const Shell& model_shell, const State& start,
           const StepHistory& history, double end_time, double step, std::span<const Hold> holds,
           std::span<const Vec3> colliders);
  TimeStep(const TimeStep&) = delete;
  TimeStep& operator=(const TimeStep&) = delete;

  std::vector<Term*> terms();

  double length;                   ///< s
  std::vector<Vec3> start_points;  ///< Of the cloth, and then of the colliders.
  Integrator integrator;
  Shell shell;  ///< With this step's viscosity and friction.

  ElasticTerm elasticity;
  WeightTerm weight;
  InertiaTerm inertia;
  DragTerm drag;
  SoftPinTerm soft_pins;
  std::vector<PressureTerm> pressures;  ///< By chamber.
  ContactTerm contact;
};

/// The state's positions, and then the colliders' points at that time.
std::vector<Vec3> surface_points(const Forcing& forcing, const State& state, double time);

}  // namespace muslin
