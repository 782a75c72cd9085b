#include "lab/instruments/relaxation.hpp"

#include <algorithm>
#include <utility>

#include "physics/drag_law.hpp"
#include "simulation/simulator.hpp"

namespace muslin {

// Kinetic damping (Cundall 1976), as a scene settles: the cloth is stopped at each peak of its
// kinetic energy. Thick air keeps it from overshooting on the way there.
bool relax_to_rest(const StaticModel& specimen, const Surfaces& surfaces, double overhang,
                   Pose& pose) {
  // Times are in units in which the specimen swings by about a radian, and lengths in overhangs.
  constexpr double frame = 0.2;
  constexpr double sinking_speed = 0.7;
  constexpr double resting_speed = 0.01;
  constexpr int most_frames = 1000;
  constexpr int still_frames = 5;

  Model model(specimen.mesh, specimen.cut);
  model.surfaces = surfaces;
  std::vector<int>& pinned = model.pins.emplace_back().vertices;
  for (int vertex = 0; vertex < model.vertices(); ++vertex) {
    if (specimen.held[vertex_size * vertex]) pinned.push_back(vertex);
  }
  const double unit = std::sqrt(overhang / norm(model.gravity));
  const Controls thick_air{
      .air = {.density = model.cut.fabrics[0].weight /
                         (DragLaw(1).normal * square(sinking_speed) * overhang)}};
  State start = initial_state(model);
  start.pose = pose;
  Simulator simulator(model, {.solver = Solver::realtime, .frame_time = frame * unit},
                      {.state = std::move(start)});
  int still = 0;
  double peak = 0;
  for (int done = 0; done < most_frames && still < still_frames; ++done) {
    simulator.advance(thick_air);
    double energy = 0;
    double fastest = 0;
    for (int vertex = 0; vertex < model.vertices(); ++vertex) {
      const double speed = norm(simulator.state().velocities[vertex]);
      energy += model.masses[vertex] * square(speed);
      fastest = std::max(fastest, speed);
    }
    still = fastest < resting_speed * overhang / unit ? still + 1 : 0;
    if (energy < std::exchange(peak, energy)) {
      simulator.halt();
      peak = 0;
    }
  }
  pose = simulator.state().pose;
  return still == still_frames;
}

Surfaces without_contact(const Model& model) {
  Surfaces surfaces;
  surfaces.add(model.mesh, {.gap = 1}, {.self_contact = false});
  return surfaces;
}

}  // namespace muslin
