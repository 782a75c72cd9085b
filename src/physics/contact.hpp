#pragma once

#include <span>
#include <vector>

#include "physics/contact_law.hpp"
#include "physics/rigid_unknowns.hpp"
#include "physics/term.hpp"

namespace muslin {

/// Contact and friction, of cloth with colliders and with itself. Each contact has an estimate of
/// its force, from the last iteration. That bounds its friction, and hardens the contacts around
/// it.
class ContactTerm : public Term {
 public:
  /// The points of the surfaces at the step's start, those of the colliders at its end, and the
  /// contacts with which the last step ended.
  ContactTerm(std::vector<Vec3> start, std::span<const Vec3> colliders,
              std::span<const Contact> earlier = {});

  /// Keeps a reference to the contacts, and updates their forces. Only so many of them harden.
  void set_contacts(std::span<Contact> contacts, int hardening);

  /// From now on, poses have the nodes of those rigids after the cloth's, and their points move
  /// with them. Keeps a reference. The step lasts that many seconds.
  void add_rigids(const RigidUnknowns& rigids, double step);

  /// By rigid, as the last iteration estimated them. Friction on a jaw is left out.
  void add_forces_on_rigids(const Pose& pose, std::span<Vec3> forces) const;

  /// From now on, poses have that point of a collider after their others.
  void add_unknown(int point);

  /// The points of the surfaces in that pose. They last until the next call to the term.
  [[nodiscard]] std::span<const Vec3> points_at(const Pose& pose) const;

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;
  void follow(const Pose& from, const NewtonMove& move) override;

 private:
  [[nodiscard]] std::vector<double> peak_forces(std::span<const Contact> contacts) const;

  void expect_loads();
  void place_rigids(const Pose& pose) const;
  void link_rigids(const Pose& pose, const Contact& contact, const Hessian::Coupling& coupling,
                   Vec3 gradient, Derivatives& sum) const;

  mutable std::vector<Vec3> start_;   // From which friction counts its shear.
  mutable std::vector<Vec3> points_;  // Room for points_at().
  std::vector<int> vertex_of_;        // By point: its place in a pose, or -1.
  std::vector<int> point_of_;         // By vertex of a pose; -1 for a node of a rigid.
  int cloth_points_;
  std::vector<double> loads_;  // By point of cloth: the force for which its contacts harden, N.
  std::span<Contact> contacts_;
  int hardening_ = 0;

  const RigidUnknowns* rigids_ = nullptr;
  double step_ = 0;
  std::array<std::vector<Vec3>, 2> colliders_;  // At the start, and at the end without forces.
  std::vector<Vec3> assumed_shifts_;            // By rigid, as the iteration began.
};

}  // namespace muslin
