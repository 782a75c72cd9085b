#pragma once

#include <span>
#include <vector>

#include "muslin/vector.hpp"

namespace muslin {

/// The points' indices, so ordered that each aligned run of a power of two lies close together.
std::vector<int> spatial_order(std::span<const Vec3> points);

/// The place of each index in an order.
std::vector<int> inverse_of(std::span<const int> order);

}  // namespace muslin
