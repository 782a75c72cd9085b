#pragma once

#include <optional>
#include <span>
#include <vector>

#include "collision/pair_list.hpp"
#include "collision/tangles.hpp"
#include "solvers/realtime/contact/solids.hpp"

namespace muslin {

/// Keeps cloth off the colliders and off itself, by impulses.
class Contacts {
 public:
  /// The surfaces' points are the particles.
  explicit Contacts(Surfaces surfaces);
  Contacts(const Contacts&) = delete;
  Contacts& operator=(const Contacts&) = delete;

  /// The longest step in which nothing travels far enough to be missed, s.
  [[nodiscard]] double safe_step(const Particles& particles) const;

  /// The colliders go straight from one set of points to the other.
  void begin_frame(const Particles& particles, std::span<const Vec3> from, std::span<const Vec3> to,
                   double duration);

  /// Before a step's forces, at a time from the frame's start.
  void look_ahead(const Particles& particles, float time, float step);

  /// After them: changes the velocities so that the step ends with nothing crossed.
  void collide(Particles& particles, float time, Impact impact);

  /// Finds what crosses all the same, and plans to undo it in the next frame. It allocates only if
  /// it finds something.
  const std::vector<Crossing>& inspect(const Particles& particles, std::span<const Vec3> colliders);

 private:
  Surfaces surfaces_;
  Solids solids_;
  PairList list_;
  float listed_at_ = 0;
  double duration_ = 0;

  std::optional<PairSearch> exact_search_;  // Once something has crossed.
  Tangles tangles_;
  std::vector<Exemption> exemptions_;
  std::vector<Touch> remedies_;
};

}  // namespace muslin
