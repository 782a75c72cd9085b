#pragma once

#include <span>
#include <vector>

#include "physics/contact.hpp"
#include "physics/rigid_motion.hpp"
#include "physics/solid_contact.hpp"
#include "solvers/accurate/memory.hpp"
#include "solvers/accurate/newton.hpp"

namespace muslin {

/// The rigids' part in one time step: their unknowns and terms, their first guess, and their end.
class RigidStep {
 public:
  /// Keeps references. The colliders are their points at both ends, by their own motions alone.
  RigidStep(const Model& model, const Surfaces& surfaces, SolidSearch& search, const State& start,
            const AccurateMemory& memory, const Integrator& integrator,
            std::array<std::span<const Vec3>, 2> colliders);
  RigidStep(const RigidStep&) = delete;
  RigidStep& operator=(const RigidStep&) = delete;

  /// Appends their nodes to the cloth's guess. `start_points` are those of the surfaces.
  void guess(std::span<const Vec3> start_points, Pose& pose);

  /// Takes back any that an iteration has sent farther than the motions around it could.
  void confine(Newton& newton) const;

  /// The most by which the forces on any of them miss their balance, as a share of its load.
  [[nodiscard]] double imbalance(const Pose& pose, const ContactTerm& cloth) const;

  /// The most by which a body's acceleration has changed, times the step's square, m.
  [[nodiscard]] double jolt(const Pose& end) const;

  /// The longest that any of their points has moved between two iterates, m.
  [[nodiscard]] double move_between(std::span<const Vec3> before,
                                    std::span<const Vec3> after) const;

  /// Moves them on to that pose. The memory has the contacts with which the step ends.
  void finish(const Pose& end, bool converged, const std::vector<bool>& held,
              std::vector<RigidState>& states, AccurateMemory& memory) const;

  RigidUnknowns unknowns;
  RigidMotionTerm motion;
  SolidContactTerm contact;

 private:
  [[nodiscard]] std::vector<const Contact*> hardest_contacts() const;
  [[nodiscard]] Vec3 way_of_jaw(int rigid, const Contact& hardest,
                                std::span<const Vec3> start_points, const Pose& cloth) const;
  [[nodiscard]] double longest_way(std::span<const Vec3> start_points, const Pose& cloth) const;
  [[nodiscard]] std::vector<bool> supported(const AccurateMemory& memory,
                                            const std::vector<bool>& held) const;

  const AccurateMemory& memory_;
  std::array<std::span<const Vec3>, 2> colliders_;
  double step_;
  double reach_ = 0;  // Of any rigid in the step, m.
};

}  // namespace muslin
