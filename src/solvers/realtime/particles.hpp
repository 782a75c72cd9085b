#pragma once

#include <algorithm>
#include <vector>

#include "base/floats.hpp"
#include "base/team.hpp"

namespace muslin {

/// The cloth's vertices in the solver's order, counted from an origin near them. Each list has room
/// for a whole last batch.
struct Particles {
  Particles(int cloth_points, int collider_points)
      : bases(cloth_points + batch_size),
        offsets(bases.size()),
        points(bases.size() + collider_points),
        velocities(points.size()),
        is_pinned(cloth_points),
        cloth(cloth_points) {}

  // A position is a base plus a small offset. Steps change only the offset, so strains keep their
  // digits in single precision, and the slowest motion is not rounded away.
  std::vector<Float3> bases;
  std::vector<Float3> offsets;

  // These go on with the colliders' points.
  std::vector<Float3> points;  ///< The positions, when they were last added up.
  std::vector<Float3> velocities;

  std::vector<bool> is_pinned;
  int cloth = 0;  ///< How many are cloth.
};

/// One thread works on so many particles at a time.
inline constexpr int run_length = 512;

constexpr int runs_for(int items) { return (items + run_length - 1) / run_length; }

struct Run {
  Run(int run, int items)
      : index(run), first(run * run_length), end(std::min(items, first + run_length)) {}

  int index;
  int first;
  int end;
};

void for_each_run(int items, const auto& body) {
  share_out(
      runs_for(items), [&](int index) { body(Run(index, items)); }, Schedule::evenly);
}

}  // namespace muslin
