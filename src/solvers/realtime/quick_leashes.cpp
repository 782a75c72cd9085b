#include "solvers/realtime/quick_leashes.hpp"

#include <algorithm>

#include "solvers/realtime/contact/penalty.hpp"

namespace muslin {

void QuickLeashes::begin(const Drive& drive, std::span<const int> particles_of, Vec3 origin) {
  leashes_.clear();
  const auto [from, to] = drive.leashes;
  for (int i = 0; i < count(to); ++i) {
    leashes_.push_back({particles_of[to[i].vertex], static_cast<float>(to[i].length),
                        static_cast<float>(to[i].backstop), narrowed(from[i].place - origin),
                        narrowed((to[i].place - from[i].place) / drive.duration),
                        narrowed(to[i].normal)});
  }
  std::ranges::sort(leashes_, {}, &Own::particle);
}

void QuickLeashes::add_forces(Run run, const Particles& particles, std::span<const float> masses,
                              float time, float step, std::span<Float3> forces) const {
  const float stiffness = contact_spring(step) / contact_dashpot;
  const auto first = std::ranges::lower_bound(leashes_, run.first, {}, &Own::particle);
  for (auto own = first; own != leashes_.end() && own->particle < run.end; ++own) {
    const int i = own->particle;
    const Float3 offset =
        (particles.bases[i] - own->start) + (particles.offsets[i] - time * own->velocity);
    const Float3 way = step * (particles.velocities[i] - own->velocity);
    // Short of the limit, the dashpot takes only the speed that would carry the particle past it.
    const auto hold_back = [&](Float3 outward, float depth) {
      const float push = (depth > 0 ? stiffness * depth : depth) + dot(outward, way);
      if (push > 0) {
        forces[i] = forces[i] - contact_dashpot * masses[i] / (step * step) * push * outward;
      }
    };
    hold_back(-1 * own->normal, -dot(own->normal, offset) - own->backstop);
    const float distance = std::sqrt(dot(offset, offset));
    if (distance > 0) hold_back(1 / distance * offset, distance - own->length);
  }
}

}  // namespace muslin
