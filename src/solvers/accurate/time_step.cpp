#include "solvers/accurate/time_step.hpp"

#include <cmath>

#include "base/statistics.hpp"

namespace muslin {

TimeStep::TimeStep(const Forcing& forcing, const StepInputs& own_inputs, const State& start,
                   const AccurateMemory& memory, ElasticTerm& own_elasticity,
                   const Surfaces& surfaces, SolidSearch& solids)
    : mesh(forcing.model.mesh),
      inputs(own_inputs),
      spacing(std::sqrt(2 * mean(forcing.model.rest, &RestTriangle::area))),
      integrator(forcing.model, start, memory.history, inputs.length),
      elasticity(own_elasticity),
      weight(forcing.model, start.pose.positions, forcing.controls.air.density),
      inertia(forcing.model.masses, integrator.formula()),
      drag(forcing.model, start, integrator.formula(), forcing.controls.air, inputs.end_time),
      soft_pins(inputs.holds),
      cords(forcing.model.cords, inputs.end_time, forcing.model.closing_time()),
      leashes(inputs.leashes, forcing.model.masses),
      rigids(forcing.model, surfaces, solids, start, memory, integrator,
             {inputs.start_colliders,
              std::span(inputs.animated_points).subspan(forcing.model.vertices())}),
      yielding(rigids.unknowns.end_node()),
      contact(inputs.start_points,
              std::span(inputs.animated_points).subspan(forcing.model.vertices()),
              memory.contacts) {
  if (!start.rigids.empty()) contact.add_rigids(rigids.unknowns, inputs.length);
  const std::vector<Vec3>& positions = start.pose.positions;
  for (const Chamber& chamber : forcing.model.chambers) {
    pressures.emplace_back(
        forcing.model.mesh, chamber,
        pressure_law(chamber, start.gas[pressures.size()], chamber.enclosure.volume(positions),
                     positions, inputs.end_time, inputs.length));
  }
}

std::vector<Term*> TimeStep::terms() {
  // Elasticity comes first, since it sets the triangles' blocks of the Hessian.
  std::vector<Term*> all{&elasticity, &weight,  &inertia, &drag,          &soft_pins,     &cords,
                         &yielding,   &contact, &leashes, &rigids.motion, &rigids.contact};
  for (PressureTerm& pressure : pressures) all.push_back(&pressure);
  return all;
}

}  // namespace muslin
