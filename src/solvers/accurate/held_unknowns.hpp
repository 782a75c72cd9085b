#pragma once

#include <span>
#include <vector>

#include "model/controls.hpp"
#include "physics/derivatives.hpp"
#include "physics/unknowns.hpp"

namespace muslin {

/// By unknown. Pinned vertices stay where a pose has them. A triangle with three of them is
/// clamped: its directors are held too.
std::vector<bool> held_unknowns(const Mesh& mesh, std::span<const int> pinned_vertices);

/// Takes the pose's pinned vertices to their targets. The directors of each clamp turn with it,
/// from those of the start.
Pose pinned_pose(const Mesh& mesh, const Pose& start, Pose pose, const std::vector<bool>& held,
                 std::span<const Hold> holds);

/// By hold: the force with which the cloth pulls on it, N. That of a rigid one is what is left of
/// Newton's equations, with those derivatives, after their full step.
std::vector<Vec3> pulls_on(std::span<const Hold> holds, const Mesh& mesh, const Pose& end,
                           const Derivatives& derivatives, std::span<const double> step);

}  // namespace muslin
