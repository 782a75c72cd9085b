#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/particles.hpp"
#include "solvers/realtime/shell/batches.hpp"

namespace muslin {

/// Each vertex's director rides in a frame of the mesh: its normal, and the way to one neighbour.
/// In that frame it creeps toward the lean that bends the cloth least. All is by particle.
struct Directors {
  explicit Directors(int particles);

  std::vector<int> neighbours;
  std::vector<float> areas;       ///< Of its triangles at rest, m2.
  std::vector<float> mobilities;  ///< The turn that a torque causes in one pass, 1/J; 0 if clamped.

  std::vector<Float3> leans;    ///< Along the way to the neighbour, across it, and the normal.
  std::vector<Float3> normals;  ///< The sum of its triangles' area vectors, m2.
  std::vector<Float3> values;   ///< In space.
  std::vector<Float3> torques;  ///< The energy's gradient: by the director, and then by the normal.
};

struct BendingBlock {
  std::span<const TriangleBatch> triangles;
  std::span<BendingBatch> bends;
  /// By batch and corner: the triangle's weight in the normal. It is its side, or 0 beside a clamp.
  std::span<const Triples> votes;
  std::span<const QuickMaterial> materials;
};

// The passes, in their order.

void add_normals(const BendingBlock& block, std::span<const Float3> points,
                 std::span<Float3> slots);

/// Sets the directors from their leans, or the other way round.
void carry_directors(Run run, std::span<const Float3> points, Directors& directors);
void take_leans(Run run, std::span<const Float3> points, Directors& directors);

/// Adds the forces with the directors held, and the energy's gradient by the directors. The forces
/// are those in the middle of an interval of that length, which is also the time since the last.
void add_bending(const BendingBlock& block, std::span<const Float3> points,
                 const Directors& directors, float interval, std::span<Float3> force_slots,
                 std::span<Float3> torque_slots);

/// Lets the leans yield to the torques, which become the gradient by the normals.
void relax_directors(Run run, std::span<const Float3> points, Directors& directors);

/// Adds the forces with which the directors resist a turn of the normals.
void add_turning_forces(const BendingBlock& block, std::span<const Float3> points,
                        const Directors& directors, std::span<Float3> slots);

}  // namespace muslin
