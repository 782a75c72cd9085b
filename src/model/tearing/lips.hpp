#pragma once

#include <map>
#include <span>

#include "collision/surfaces.hpp"
#include "geometry/rips.hpp"

namespace muslin {

/// Contact cannot start from no gap. So each copy from that one on, and the vertex that it was
/// split from, draws back a little into its own triangles.
std::map<int, Vec3> partings(const Surfaces& surfaces, std::span<const Vec3> points,
                             const Rips& rips, int first_copy);

/// Where cloth is folded at a tear, those shifts can take one lip through the other. This turns
/// them until they do not, if it finds how.
void uncross_lips(const Surfaces& surfaces, std::span<const Vec3> points, const Rips& rips,
                  std::map<int, Vec3>& shifts);

}  // namespace muslin
