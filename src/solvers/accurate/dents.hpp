#pragma once

#include <span>
#include <vector>

#include "solvers/accurate/fine_surfaces.hpp"
#include "solvers/accurate/newton.hpp"
#include "solvers/accurate/safe_path.hpp"
#include "solvers/accurate/time_step.hpp"

namespace muslin {

/// The points of colliders that yield during one step. They are unknowns of its solve.
class Dents {
 public:
  /// Keeps references. The dents of the last step go on, after the cloth's first guess.
  Dents(const Forcing& forcing, const FineSurfaces& surfaces, const std::vector<bool>& held,
        const AccurateMemory& memory, TimeStep& step, Newton& newton);

  /// Puts the dents where the path has them, and lets the points yield that pinch cloth there.
  void make_room(const PairSearch& pairs, const SafePath& path, double urgency);

  /// Holds the dents of Newton's iterate within their allowances.
  void confine();

  /// By point of the surfaces, as of confine().
  [[nodiscard]] std::span<const Grip> grips() const { return grips_; }

  /// How far any point of a collider lies beyond its allowance there, in gaps of contact.
  [[nodiscard]] double excess(std::span<const Vec3> points) const;

  /// Those that remain if the step ends at these points.
  [[nodiscard]] std::vector<Dent> remaining(std::span<const Vec3> end) const;

 private:
  void add(const Pinch& pinch, Vec3 position);
  void allow(const Pinch& pinch, Vec3 position);
  void carry_on(const AccurateMemory& memory);

  const FineSurfaces& surfaces_;
  TimeStep& step_;
  Newton& newton_;
  std::vector<Vec3> animated_;  // With the rigids as the iterate has them.
  const RigidUnknowns& rigids_;
  double gap_;  // The widest that cloth keeps, m.
  std::vector<Grip> grips_;
  std::vector<int> springs_;    // By point: its index in the yielding term, or -1.
  std::vector<Pinch> pinches_;  // By spring.
  bool can_close_ = false;      // One rigid collider cannot.
};

}  // namespace muslin
