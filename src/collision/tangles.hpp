#pragma once

#include <optional>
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

/// The same, sooner, but it may miss one that grazes. If some points are named as `moved` since the
/// last call, it searches only from their triangles.
std::vector<Crossing> find_clear_crossings(const Surfaces& surfaces, PairSearch& pairs,
                                           std::span<const Vec3> points,
                                           std::optional<std::span<const int>> moved = {});

/// A place's nearest on any collider, with the outward normal there.
struct Shore {
  int triangle = 0;
  std::array<double, 3> weights{};  ///< Of its corners.
  Vec3 normal;
  double height = 0;  ///< Negative inside, m.
};

/// `pairs` must fit the colliders among the points, and there must be one.
Shore nearest_shore(const Surfaces& surfaces, const PairSearch& pairs, std::span<const Vec3> points,
                    Vec3 place);

struct Tangles {
  std::vector<Crossing> crossings;
  /// Contacts with negative or small gaps. Opening them undoes shallow crossings.
  std::vector<Contact> remedies;
};

/// Marks the cloth that crosses something, or lies inside a collider behind a crossing.
Tangles find_tangles(const Surfaces& surfaces, PairSearch& pairs, std::span<const Vec3> points,
                     std::span<Exemption> exemptions);

}  // namespace muslin
