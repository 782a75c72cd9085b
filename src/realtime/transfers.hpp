#pragma once

#include <span>
#include <vector>

#include "cloth/air.hpp"
#include "realtime/forces.hpp"

namespace muslin {

/// How a particle answers forces: its own, and those on the coarser level's corners around it.
struct Response {
  std::array<int, 3> corners{};
  std::array<float, 3> weights{};
  float inverse_mass = 0;
};

/// Each coarse particle's place as a weighted sum of finer ones.
struct Averages {
  struct Term {
    int particle = 0;
    float weight = 0;
  };

  std::vector<int> starts;  ///< Of each particle's terms, and the end of the last one's.
  std::vector<Term> terms;
};

/// Each function serves one block's particles, out of arrays for the whole level.
void average(const Block& block, const Averages& averages, std::span<const Float3> finer,
             std::span<Float3> places);

/// sums = kept * sums + scale * (acceleration + extra). The acceleration is by the block's forces
/// and by the coarser level's accelerations.
struct Summing {
  float kept = 0;
  float scale = 1;
  Float3 extra;
};
void add_accelerations(const Block& block, const Workspace& work,
                       std::span<const Response> responses, std::span<const Float3> coarser,
                       const Summing& summing, std::span<Float3> sums);

/// Slows the particles toward the wind, as air_resistance() says. `exposure` is the air's density
/// times the step. Arrays have room for whole batches.
void add_drag(const Block& block, const Workspace& work, std::span<const float> areas_by_mass,
              std::span<const Float3> winds, float exposure, std::span<Float3> velocities);

/// As wind_at().
void sample_wind(const Block& block, const Air& air, double time, std::span<const Float3> places,
                 std::span<Float3> winds);

}  // namespace muslin
