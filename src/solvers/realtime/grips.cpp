#include "solvers/realtime/grips.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace muslin {

void Grips::begin(std::span<const Hold> holds, std::span<const Vec3> places,
                  std::span<const int> particles_of, Vec3 origin, double duration,
                  Particles& particles) {
  std::fill(particles.is_pinned.begin(), particles.is_pinned.end(), false);
  grips_.clear();
  aims.resize(holds.size(), {.vertex = -1});
  for (int i = 0; i < count(holds); ++i) {
    const auto& [vertex, target, stiffness] = holds[i];
    const bool goes_on = !holds[i].is_rigid() && aims[i].vertex == vertex;
    const Vec3 start = (goes_on ? aims[i].target : places[vertex]) - origin;
    grips_.push_back({.particle = particles_of[vertex],
                      .stiffness = static_cast<float>(stiffness),
                      .start = narrowed(start),
                      .start_rest = narrowed(start - widened(narrowed(start))),
                      .velocity = narrowed((target - origin - start) / duration)});
    if (holds[i].is_rigid()) particles.is_pinned[particles_of[vertex]] = true;
    aims[i] = {vertex, target};
  }
  std::ranges::sort(grips_, {}, &Grip::particle);
}

void Grips::note_pulls(Run run, std::span<const Float3> quick, std::span<const Float3> slow) {
  int last_pin = -1;
  for (Grip& grip : in(grips_, run)) {
    const int i = grip.particle;
    if (std::isinf(grip.stiffness) && std::exchange(last_pin, i) != i) {
      grip.pull = grip.pull + quick[i] + slow[i];
    }
  }
}

void Grips::weigh(Run run, float pin_mass, float step, std::span<Inertia> inertia) const {
  for (const Grip& grip : in(grips_, run)) {
    float& mass = inertia[grip.particle].mass;
    mass = std::max(mass, std::isinf(grip.stiffness) ? pin_mass : 4 * grip.stiffness * step * step);
  }
}

// A spring has a dashpot of one step, as in an implicit step.
void Grips::add_forces(Run run, const Particles& particles, std::span<const Inertia> inertia,
                       float time, float step, std::span<Float3> forces) {
  int last_pin = -1;
  for (Grip& grip : in(grips_, run)) {
    const int i = grip.particle;
    const Float3 lag = grip.velocity - particles.velocities[i];
    if (!particles.is_pinned[i]) {
      const Float3 way = grip.offset_at(time, particles) - particles.offsets[i];
      const Float3 force = grip.stiffness * (way + step * lag);
      forces[i] = forces[i] + force;
      grip.pull = grip.pull - force;
    } else if (std::isinf(grip.stiffness) && i != last_pin) {
      forces[last_pin = i] = forces[i] + inertia[i].mass / step * lag;
    }
  }
}

void Grips::place_pins(Run run, float time, Particles& particles) const {
  for (const Grip& grip : in(grips_, run)) {
    if (!std::isinf(grip.stiffness)) continue;
    particles.velocities[grip.particle] = grip.velocity;
    particles.offsets[grip.particle] = grip.offset_at(time, particles);
  }
}

}  // namespace muslin
