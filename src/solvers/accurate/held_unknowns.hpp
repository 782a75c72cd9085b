#pragma once

#include <span>
#include <vector>

#include "model/controls.hpp"
#include "physics/unknowns.hpp"

namespace muslin {

/// By unknown. Pinned vertices stay where a pose has them. A triangle with three of them is
/// clamped: its directors are held too.
std::vector<bool> held_unknowns(const Mesh& mesh, std::span<const int> pinned_vertices);

/// Takes the pose's pinned vertices to their targets. The directors of each clamp turn with it,
/// from those of the start.
Pose pinned_pose(const Mesh& mesh, const Pose& start, Pose pose, const std::vector<bool>& held,
                 std::span<const Hold> holds);

}  // namespace muslin
