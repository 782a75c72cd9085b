#pragma once

#include <span>

#include "base/math.hpp"
#include "collision/touch.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

struct Impact {
  float step = 0;  ///< s
  float restitution = 0;
};

/// Sets each touch's mass and least speed, before any impulse.
void prepare(std::span<Touch> touches, const Particles& particles, Impact impact);

/// One pass of impulses over the touches.
void resolve(std::span<Touch> touches, Particles& particles);

/// Draws crossed sides toward their ranges, too gently to crumple the cloth. The others' needs may
/// contradict each one's.
void push_apart(std::span<const Touch> touches, Particles& particles, float step);

/// A capsule, or with no radius all that lies behind a plane.
struct Solid {
  Float3 point;
  Float3 axis;  ///< From there to a capsule's other end; or a plane's unit normal.
  float radius = 0;
  Float3 velocity;  ///< At the point.
  Float3 spin;      ///< rad/s
  float friction = 0;
};

/// A particle keeps gap + span / radius from a solid, so that its triangles keep the gap.
struct Clearances {
  std::vector<float> gaps;
  std::vector<float> spans;
  std::vector<float> bare_shares;  ///< This and the next are as in ContactMaterial.
  std::vector<float> painted_frictions;
};

/// The solid is placed as at the step's end. Returns the sum of what it adds to the particles'
/// impulses.
Float3 resolve(const Solid& solid, const Clearances& clearances, Impact impact,
               Particles& particles);

/// Whether any particle of cloth is inside.
bool holds(const Solid& solid, const Particles& particles);

}  // namespace muslin
