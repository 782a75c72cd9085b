#pragma once

#include <span>
#include <vector>

#include "model/air.hpp"
#include "solvers/realtime/kernels/forces.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// Where a particle lies on the coarser level.
struct Prolongation {
  std::array<int, 3> corners{};
  std::array<float, 3> weights{};
};

/// Each coarse particle's place as a weighted sum of finer ones.
struct Restriction {
  struct Term {
    int particle = 0;
    float weight = 0;
  };

  std::vector<int> starts;  ///< Of each particle's terms, and the end of the last one's.
  std::vector<Term> terms;
};

// Each function serves some particles, a block's or those from `first` up to `end`, out of arrays
// for the whole level.

void average(int first, int end, const Restriction& restriction, const ForcePoints& finer,
             std::span<Float3> places);

/// Adds the coarser level's values at each particle's prolongation.
void add_from_coarser(const Block& block, std::span<const Prolongation> prolongations,
                      std::span<const Float3> coarser, std::span<Float3> values);

struct StepUpdate {
  float step = 0;        ///< s
  float kept_speed = 1;  ///< A share.
  Float3 gravity;
};

/// A Verlet step: changes the velocities, and finds where they would lead.
void integrate(const Block& block, std::span<const Float3> accelerations, const StepUpdate& update,
               Particles& particles);

/// Finds where the velocities lead.
void drift(int first, int end, float step, Particles& particles);

/// As wind_at().
void sample_wind(const Block& block, const Air& air, double time, std::span<const Float3> places,
                 std::span<Float3> winds);

}  // namespace muslin
