#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/hierarchy/levels.hpp"

namespace muslin {

/// Gives levels that have their ties their springs. The triangles are those of the finest.
void set_springs(std::span<const Triangle> triangles, std::span<const Stiffness> stiffness,
                 std::vector<Level>& levels);

}  // namespace muslin
