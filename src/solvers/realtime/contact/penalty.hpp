#pragma once

#include <algorithm>
#include <span>

#include "solvers/realtime/contact/touches.hpp"

namespace muslin {

// A touch is a spring and a dashpot along its normal, and the same in its plane up to Coulomb's
// limit. Both are as stiff as its mass allows: that mass over the step's square, and over the step,
// times these. The first and twice the second stay near what the membrane leaves of Verlet's 4.
inline constexpr float contact_dashpot = 0.45F;

/// In very short steps it is no stiffer than in usual ones. Its force jumps a little from round to
/// round, which would shake the cloth.
inline float contact_spring(float step) {
  constexpr float usual_step = 2e-4F;  // s
  return 0.2F * std::min(step * step / (usual_step * usual_step), 1.0F);
}

/// Takes the gaps back to the step before the round, and lets the masses fade for touches that will
/// stay out of range.
void start_touches(std::span<TouchBatch> batches, std::span<const Float3> velocities, Round round,
                   float restitution);

/// Divides the masses by the points' accelerations in x, if each touch pushed each of its points
/// with its mass and the size of its weight. That is Gershgorin's bound, so no number of touches at
/// one place can overshoot together.
void weigh_touches(std::span<TouchBatch> batches, std::span<const Float3> accelerations);

/// Follows the gaps through the last step, and sets the forces of the next, by touch.
void press_touches(std::span<TouchBatch> batches, std::span<const Float3> velocities, float step,
                   std::span<Float3> forces);

/// Follows the gaps through the round's last step.
void finish_touches(std::span<TouchBatch> batches, std::span<const Float3> velocities, float step);

}  // namespace muslin
