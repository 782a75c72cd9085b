#pragma once

#include <span>
#include <vector>

#include "muslin/mesh.hpp"

namespace muslin {

/// A level sheet at height 0 that faces up, with U along X and V along -Z. UVs are in metres.
Mesh level_sheet(std::vector<Vec2> points, std::vector<Triangle> triangles);

/// Where a point of such a sheet lies when seen from above: the inverse of its placement.
constexpr Vec2 from_above(Vec3 position) { return {position.x, -position.z}; }

/// Splits an anticlockwise quad in two, between corners 0 and 2 or else between 1 and 3.
void add_quad(std::vector<Triangle>& triangles, const std::array<int, 4>& corners,
              bool from_first_corner);

/// A level sheet with a vertex at each (u, v), row after row; its diagonals alternate.
Mesh grid_sheet(std::span<const double> us, std::span<const double> vs);

/// The ends of that many equal parts of an interval.
std::vector<double> evenly_spaced(double first, double last, int parts);

}  // namespace muslin
