#pragma once

#include <array>

#include "base/floats.hpp"

namespace muslin {

/// Two sides that meet in this step. An impulse is shared among the points by their weights, so a
/// triangle turns as well as moves (Dai et al., "A particle model based on measured mechanical
/// properties of woven cloth").
struct Touch {
  std::array<int, 4> points{};
  std::array<float, 4> weights{};  ///< The points' sum with these runs along the normal.
  Float3 normal;
  float gap = 0;  ///< At the step's end, without impulses, m.
  float range = 0;
  float friction = 0;

  // The rest belongs to the response.
  float mass = 0;         ///< That an impulse meets, kg.
  float least_speed = 0;  ///< Along the normal, m/s.
  float push = 0;         ///< The impulse so far along the normal, over the mass, m/s.
  Float3 drag;            ///< The same, of friction.
};

}  // namespace muslin
