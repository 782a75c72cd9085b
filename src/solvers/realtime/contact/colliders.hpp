#pragma once

#include <span>
#include <vector>

#include "solvers/realtime/contact/touches.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// The colliders' points during a drive: their animation, less the dents that pinched cloth makes.
class MovingColliders {
 public:
  struct Dent {
    int point = 0;  ///< Among the colliders'.
    Float3 depth;
    Float3 velocity;  ///< With which it closes in the next round.
  };

  explicit MovingColliders(int points);

  void begin(const std::array<std::span<const Vec3>, 2>& points, Vec3 origin, double duration);

  /// Sets their points and velocities among the particles', for that time in the drive.
  void place(float time, Particles& particles) const;

  /// Lets the dents close as planned during a round, and plans for that to go on at full speed.
  void heal(Round round);

  /// Deepens a point's dent.
  void press(int point, Float3 shift);

  /// Lets a point's dent close at no more than that share of the full speed.
  void slow(int point, float share);

  [[nodiscard]] float depth_at(int point) const;

  [[nodiscard]] const std::vector<Dent>& dents() const { return dents_; }
  void set_dents(std::span<const Dent> dents);

  /// Visits the depth and the velocity of each dent.
  void for_each_vector(const auto& visit) {
    for (Dent& dent : dents_) {
      visit(dent.depth);
      visit(dent.velocity);
    }
  }

 private:
  std::vector<Float3> starts_;
  std::vector<Float3> velocities_;
  std::vector<Dent> dents_;
  std::vector<int> dents_of_;  // By point; -1 for none.
};

}  // namespace muslin
