#include "solvers/accurate/time_step.hpp"

#include <algorithm>

namespace muslin {

std::vector<Vec3> surface_points(const Forcing& forcing, const State& state, double time) {
  std::vector<Vec3> points;
  forcing.colliders_at(time, points);
  points.insert(points.begin(), state.pose.positions.begin(), state.pose.positions.end());
  return points;
}

TimeStep::TimeStep(const Forcing& forcing, const Shell& model_shell, const State& start,
                   const StepHistory& history, double end_time, double step,
                   std::span<const Hold> holds, std::span<const Vec3> colliders)
    : length(step),
      // Rounding can make the first step's start negative.
      start_points(surface_points(forcing, start, std::max(end_time - step, 0.0))),
      integrator(forcing.model, start, history, step),
      shell(model_shell.for_step(start.pose, start.frictions, step)),
      elasticity(shell, shell.strains(start.pose)),
      weight(forcing.model, start.pose.positions, forcing.controls.air.density),
      inertia(forcing.model.masses, integrator.formula()),
      drag(forcing.model, start, integrator.formula(), forcing.controls.air, end_time),
      soft_pins(holds),
      contact(start_points, colliders) {
  const std::vector<Vec3>& positions = start.pose.positions;
  for (const Chamber& chamber : forcing.model.chambers) {
    pressures.emplace_back(
        forcing.model.mesh, chamber,
        pressure_law(chamber, start.gas[pressures.size()], chamber.enclosure.volume(positions),
                     positions, end_time, step));
  }
}

std::vector<Term*> TimeStep::terms() {
  // Elasticity comes first, since it sets the triangles' blocks of the Hessian.
  std::vector<Term*> all{&elasticity, &weight, &inertia, &drag, &soft_pins, &contact};
  for (PressureTerm& pressure : pressures) all.push_back(&pressure);
  return all;
}

}  // namespace muslin
