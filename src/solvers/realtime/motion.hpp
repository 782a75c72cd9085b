#pragma once

#include <span>

#include "model/air.hpp"
#include "solvers/realtime/hierarchy/hierarchy.hpp"

namespace muslin {

// The particles' own parts of a step, for one run.

/// Adds the `slow` forces, and each mass times its velocity and that rate.
void add_slow_forces(Run run, std::span<const Float3> slow, std::span<const Inertia> inertia,
                     float rate, const Particles& particles, std::span<Float3> forces);

/// A Verlet step, in which that share of each velocity is kept.
void integrate(Run run, std::span<const Float3> accelerations, float step, float kept,
               Particles& particles);

/// Sets the wind at each point. They are counted from that origin.
void sample_wind(Run run, const Air& air, double time, Vec3 origin, std::span<const Float3> points,
                 std::span<Float3> winds);

struct Sails {
  std::span<const Float3> winds;
  std::span<const Float3> normals;  ///< Of any length.
  std::span<const float> areas;     ///< m2
};

/// Adds the air's drag and lift to the forces.
void add_drag(Run run, const Sails& sails, double density, std::span<const Float3> velocities,
              std::span<Float3> forces);

}  // namespace muslin
