#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/drive.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// Keeps particles near their skinned places, as a touch without friction keeps them from a wall.
class QuickLeashes {
 public:
  /// `particles_of` is by vertex.
  void begin(const Drive& drive, std::span<const int> particles_of, Vec3 origin);

  /// At that time in the drive. The masses are the particles' own.
  void add_forces(Run run, const Particles& particles, std::span<const float> masses, float time,
                  float step, std::span<Float3> forces) const;

 private:
  struct Own {
    int particle = 0;
    float length = 0;
    float backstop = 0;
    Float3 start;
    Float3 velocity;
    Float3 normal;
  };

  std::vector<Own> leashes_;  // In order of their particles.
};

}  // namespace muslin
