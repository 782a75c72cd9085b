#pragma once

#include "model/controls.hpp"
#include "model/state.hpp"

namespace muslin {

// To carry is to move by a rigid motion that nothing feels: velocities only turn with it.

void carry(const Affine& motion, const Model& model, State& state);

/// Carries every target and collider. Planes are the ground, so they may be left where they are.
void carry(const Affine& motion, const Model& model, bool with_planes, Controls& controls);

/// That share of the motion which takes a character from one placement to another.
Affine share_of_motion(const Affine& from, const Affine& to, double share);

}  // namespace muslin
