#pragma once

#include <span>
#include <vector>

#include "model/controls.hpp"
#include "physics/unknowns.hpp"

namespace muslin {

/// By unknown. Pinned vertices stay where a pose has them. A triangle with three of them is
/// clamped: its directors are held too.
std::vector<bool> held_unknowns(const Mesh& mesh, std::span<const int> pinned_vertices);

/// Takes the pinned vertices to their targets, and turns the directors of each clamp with it.
Pose pinned_pose(const Mesh& mesh, const Pose& start, const std::vector<bool>& held,
                 std::span<const Hold> holds);

}  // namespace muslin
