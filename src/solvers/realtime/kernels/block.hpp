#pragma once

#include <cstdint>
#include <vector>

#include "base/floats.hpp"
#include "solvers/realtime/hierarchy/bend.hpp"
#include "solvers/realtime/hierarchy/stretch.hpp"

namespace muslin {

/// Of a thread, over its length at rest.
struct LengthBounds {
  float shortest = 0;
  float longest = INFINITY;
};

/// A run of particles that fits the fastest cache, with a copy of every constraint that acts on
/// them. Blocks share nothing that they write, so any thread may take any of them.
struct Block {
  static constexpr int usual_size = 512;

  /// Of a particle among the block's own and then its halo, in units of 8 bytes of Workspace.
  using Offset = std::uint16_t;
  static constexpr int offsets_per_particle = 4;
  static constexpr int most_particles = (1 << 16) / offsets_per_particle;

  /// See Spring.
  struct Springs {
    int first_hinge = 0;
    int end_hinge = 0;
    Batched<float> friction;
    Batched<float> grip;
    Batched<float> reversal;
    Batched<float> compression;
    Batched<float> slid;  ///< What the friction would be by now if it had held, less what it is.
  };

  struct Hinges {
    Batched<float> from;
    Batched<float> stiffening;
    Batched<float> loss;
  };

  /// Of a batch of stretches.
  struct Laws {
    std::array<int, 3> springs{};  ///< -1 where all lanes are linear.
    std::array<Batched<float>, 2> poisson;
  };

  struct Stretches {
    std::array<Batched<Offset>, 3> corners;
    std::array<Batched<float>, 2> weft;  ///< The weights of the edges from the first corner.
    std::array<Batched<float>, 2> warp;
    std::array<Batched<float>, 3> stiffness;
  };

  struct Slacks {
    std::array<Batched<float>, 2> taut_lengths;
    Batched<float> firmness;
  };

  struct Bends {
    int first_term = 0;
    int terms = 0;
    int dampers = -1;                    ///< Which are its own, if any.
    std::array<int, 2> springs{-1, -1};  ///< Likewise.
    Batched<Offset> centres;
    std::array<Batched<float>, 3> rest;
    Batched<float> share;
    Batched<float> creased_share;
    Batched<float> arms_area;
  };

  struct Terms {
    Batched<Offset> particles;
    std::array<Batched<float>, 3> weights;
  };

  struct Dampers {
    Batched<float> damping;                   ///< s
    std::array<Batched<float>, 3> last_sums;  ///< One step ago.
  };

  /// Triangles that were found out of bounds.
  struct Strained {
    int batch = 0;
    unsigned lanes = 0;
  };

  [[nodiscard]] int particle_at(Offset offset) const {
    const int place = offset / offsets_per_particle;
    return place < size ? first + place : halo[place - size];
  }

  int first = 0;
  int size = 0;
  std::vector<int> halo;
  std::vector<Stretches> stretches;
  std::vector<Slacks> slacks;  ///< With the stretches, on a coarse level.
  std::vector<Laws> laws;      ///< With the stretches, unless all are plain.
  std::vector<Strained> strained;
  std::vector<Bends> bends;
  std::vector<Terms> terms;
  std::vector<Dampers> dampers;
  std::vector<Springs> springs;
  std::vector<Hinges> hinges;
};

/// Throws Error if a particle has too many neighbours for a block.
std::vector<Block> pack(int particles, const std::vector<Stretch>& stretches,
                        const std::vector<Bend>& bends, bool coarse);

}  // namespace muslin
