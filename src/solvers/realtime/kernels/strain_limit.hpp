#pragma once

#include <span>

#include "solvers/realtime/kernels/block.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// The largest strain beyond its slack of any thread of a coarse block.
float largest_strain(const Block& block, std::span<const Float3> places);

/// Projects the threads of the block's strained triangles, as at the step's end, back to their
/// bounds. It changes velocities and ends, also in the halo.
void limit_strain(const Block& block, LengthBounds bounds, float step, Particles& particles);

}  // namespace muslin
