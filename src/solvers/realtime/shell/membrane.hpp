#pragma once

#include <span>

#include "solvers/realtime/particles.hpp"
#include "solvers/realtime/shell/batches.hpp"

namespace muslin {

struct MembraneBlock {
  std::span<const TriangleBatch> triangles;
  std::span<MembraneBatch> membranes;
  std::span<const QuickMaterial> materials;
};

/// Takes up new bases, and chooses the hinges that count until the next. Adds to the slots' x each
/// triangle's stiffness with those hinges and twice its dashpot, to their y that with none, and
/// to their z that times the square of its longer thread's stretch.
void rebase_membrane(const MembraneBlock& block, const Particles& particles, float step,
                     std::span<Float3> slots);

/// Adds the forces of stretch and shear, N.
void add_membrane_forces(const MembraneBlock& block, const Particles& particles,
                         std::span<Float3> slots);

}  // namespace muslin
