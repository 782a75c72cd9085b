#pragma once

#include <vector>

#include "base/math.hpp"

namespace muslin {

/// How an implicit formula gives the velocities at the end of a time step from the positions then:
/// velocity = (position - still) / reach. In backward Euler, `still` is the step's start and
/// `reach` is its length.
struct ImplicitStep {
  [[nodiscard]] Vec3 velocity_at(int vertex, Vec3 position) const {
    return (position - still[vertex]) / reach;
  }

  std::vector<Vec3> still;     ///< m
  std::vector<Vec3> coasting;  ///< The velocities with which the step would end without force, m/s.
  double reach = 0;            ///< s
};

}  // namespace muslin
