#pragma once

#include <algorithm>
#include <span>
#include <type_traits>
#include <vector>

#include "base/floats.hpp"
#include "base/team.hpp"

namespace muslin {

/// Of the longer threads around a particle.
struct Tautness {
  float strain = 0;
  float change = 0;  ///< In the last period.
};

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

  /// Brings the cloth's points up to date.
  void add_up();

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

using Triples = std::array<Batched<float>, 3>;

/// An index into a list of Float3, in bytes. That spares the kernels a shift for each point.
enum class Offset : unsigned {};

constexpr Offset offset_of(int index) { return static_cast<Offset>(index * sizeof(Float3)); }
constexpr int index_of(Offset offset) { return static_cast<unsigned>(offset) / sizeof(Float3); }

template <typename Value>
Value& at_offset(std::span<Value> values, Offset offset) {
  using Byte = std::conditional_t<std::is_const_v<Value>, const char, char>;
  return *reinterpret_cast<Value*>(reinterpret_cast<Byte*>(values.data()) +
                                   static_cast<unsigned>(offset));
}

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

inline void Particles::add_up() {
  for_each_run(cloth, [&](Run run) {
    for (int i = run.first; i < run.end; ++i) points[i] = bases[i] + offsets[i];
  });
}

}  // namespace muslin
