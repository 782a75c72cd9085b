#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "collision/narrow_phase.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// A pair that may touch soon, with what it remembers if it does.
struct Candidate {
  Quartet points{};
  /// From the second side to the first, when they were last uncrossed; 0 if they cannot have
  /// crossed since. Against a solid, its x is how far that has yielded.
  Float3 separation;
  Float3 shear;     ///< The force of friction that holds, N.
  float range = 0;  ///< The gap that it keeps, m. One that starts closer grows to the full one.
  float full_range = 0;  ///< 0 marks a pair that is left out.
  float friction = 0;
  bool is_creased = false;  ///< Its sides are close at rest, so it has a smaller range.
};

/// The lists of candidates: one for each PairKind, and then the vertices near solids.
inline constexpr int edge_list = static_cast<int>(PairKind::edge_pair);
inline constexpr int solid_list = 2;
using CandidateLists = std::array<std::vector<Candidate>, 3>;

constexpr int first_side_of(int list) { return list == edge_list ? 2 : 1; }

/// The pairs of so many clusters of cloth are a share: one thread's work.
inline constexpr int clusters_in_share = 32;

/// Pairs within so many ranges are watched in each step.
inline constexpr float watched_ranges = 1.25F;

/// Where a touch came from.
struct Source {
  int list = -1;  ///< -1 if it has no candidate.
  int index = 0;
  bool is_crossed = false;  ///< When the round begins.
};

/// Two sides that meet in this round. Their gap is taken as linear in the points, and a force is
/// shared among those by their weights, so a triangle turns as well as moves (Dai et al. 2001).
struct Touch {
  Quartet points{};
  std::array<float, 4> weights{};  ///< The points' sum with these runs along the normal.
  Float3 normal;
  Float3 carried;  ///< What a solid adds to that sum's velocity, m/s.
  float gap = 0;   ///< m
  float when = 0;  ///< The share of the round after which it has that gap, if no velocity changes.
  float firmness = 1;  ///< The share of its stiffness that it keeps.
};

struct TouchBatch {
  std::array<Batched<int>, 4> points{};
  std::array<Batched<float>, 4> weights{};
  Triples normals{};
  Triples carried{};
  Triples shears{};
  Batched<float> gaps{};
  Batched<float> whens{};
  Batched<float> ranges{};
  Batched<float> frictions{};
  Batched<float> least_speeds{};  ///< At which the sides rebound, m/s.
  Batched<float> masses{};        ///< With which a force may safely reckon, kg; 0 in a spare lane.
};

struct Touches {
  void add(const Touch& touch, const Candidate& candidate, Source source) {
    const int lane = size() % batch_size;
    if (lane == 0) batches.emplace_back();
    TouchBatch& batch = batches.back();
    for (int i = 0; i < 4; ++i) {
      batch.points[i][lane] = touch.points[i];
      batch.weights[i][lane] = touch.weights[i];
    }
    set(batch.normals, lane, touch.normal);
    set(batch.carried, lane, touch.carried);
    set(batch.shears, lane, candidate.shear);
    batch.gaps[lane] = touch.gap;
    batch.whens[lane] = touch.when;
    batch.ranges[lane] = candidate.range;
    batch.frictions[lane] = candidate.friction;
    batch.least_speeds[lane] = -INFINITY;
    batch.masses[lane] = touch.firmness;
    sources.push_back(source);
  }

  void clear() {
    batches.clear();
    sources.clear();
  }

  [[nodiscard]] int size() const { return static_cast<int>(sources.size()); }

  static void set(Triples& triples, int lane, Float3 value) {
    triples[0][lane] = value.x;
    triples[1][lane] = value.y;
    triples[2][lane] = value.z;
  }
  static Float3 get(const Triples& triples, int lane) {
    return {triples[0][lane], triples[1][lane], triples[2][lane]};
  }

  std::vector<TouchBatch> batches;
  std::vector<Source> sources;
};

/// A short while in which the same pairs touch.
struct Round {
  [[nodiscard]] float length() const { return steps * step; }

  float time = 0;  ///< Of its start, from that of the drive, s.
  float step = 0;
  int steps = 0;
};

/// Points are not moved by a touch if the squares of their weights sum to less. It lies beside a
/// pin, which goes where it is told, and so short a lever would fling them.
inline constexpr float least_mobility = 0.15F;

/// How fast a pair that started too close may part, m/s. That is too slow to fling it.
inline constexpr float easing_speed = 0.1F;

/// How fast a dent may close, m/s: as fast as two limbs part.
inline constexpr float healing_speed = 2;

}  // namespace muslin
