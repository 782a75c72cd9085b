#pragma once

#include <span>
#include <vector>

#include "collision/contact.hpp"
#include "collision/pair_search.hpp"

namespace muslin {

/// An edge that passes through a triangle. At least one of them is cloth.
struct Crossing {
  std::array<int, 2> ends{};
  int edge_triangle = 0;  ///< One that holds the edge.
  int triangle = 0;
  std::array<double, 3> weights{};  ///< Of the triangle's corners.
  Vec3 place;
};

std::vector<Crossing> find_crossings(const Surfaces& surfaces, PairSearch& pairs,
                                     std::span<const Vec3> points);

struct Tangles {
  std::vector<Crossing> crossings;
  /// Contacts with negative or small gaps. Opening them undoes shallow crossings.
  std::vector<Contact> remedies;
};

/// Marks the cloth that crosses something, or lies inside a collider behind a crossing.
Tangles find_tangles(const Surfaces& surfaces, PairSearch& pairs, std::span<const Vec3> points,
                     std::span<Exemption> exemptions);

}  // namespace muslin
