#pragma once

#include <span>
#include <vector>

#include <algorithm>
#include "model/controls.hpp"
#include "solvers/realtime/hierarchy/hierarchy.hpp"

namespace muslin {

/// Pins, and springs that pull particles. Their targets go straight during a drive.
class Grips {
 public:
  /// Where a spring's target was when the last drive ended.
  struct Aim {
    int vertex = 0;
    Vec3 target;
  };

  /// The holds are those of the drive's end, and the places are by vertex. Marks the pins.
  void begin(std::span<const Hold> holds, std::span<const Vec3> places,
             std::span<const int> particles_of, Vec3 origin, double duration, Particles& particles);

  /// A pin gets `pin_mass`, and a spring the mass that keeps it stable.
  void weigh(Run run, float pin_mass, float step, std::span<Inertia> inertia) const;

  /// Notes the forces of a step on the pins, which are the sum of those two.
  void note_pulls(Run run, std::span<const Float3> quick, std::span<const Float3> slow);

  /// Calls visit(particle, the sum of its pulls in the drive's steps) for each hold.
  void for_each_pull(const auto& visit) const {
    for (const Grip& grip : grips_) visit(grip.particle, grip.pull);
  }

  /// At that time in the drive. A pin gets the force that brings it up to speed, so that the cloth
  /// around it feels the jerk.
  void add_forces(Run run, const Particles& particles, std::span<const Inertia> inertia, float time,
                  float step, std::span<Float3> forces);

  /// After the step that ends at that time, puts the pins exactly on their paths.
  void place_pins(Run run, float time, Particles& particles) const;

  std::vector<Aim> aims;  ///< In the order of the holds.

 private:
  struct Grip {
    [[nodiscard]] Float3 offset_at(float time, const Particles& particles) const {
      return (start - particles.bases[particle]) + (start_rest + time * velocity);
    }

    int particle = 0;
    float stiffness = 0;
    Float3 start;
    Float3 start_rest;  // What rounding left of that.
    Float3 velocity;
    Float3 pull;
  };

  static auto in(auto& grips, Run run) {
    return std::span(std::ranges::lower_bound(grips, run.first, {}, &Grip::particle),
                     std::ranges::lower_bound(grips, run.end, {}, &Grip::particle));
  }

  std::vector<Grip> grips_;  // By particle.
};

}  // namespace muslin
