#pragma once

#include <span>
#include <vector>

#include "physics/contact_law.hpp"
#include "physics/term.hpp"

namespace muslin {

/// Contact and friction, of cloth with colliders and with itself. Each contact has an estimate of
/// its force, which is updated as a Lagrange multiplier would be.
class ContactTerm : public Term {
 public:
  /// The points of the surfaces at the step's start, and those of the colliders at its end.
  ContactTerm(std::vector<Vec3> start, std::span<const Vec3> colliders);

  /// Keeps a reference to the contacts, and updates their forces.
  void set_contacts(std::span<Contact> contacts) { contacts_ = contacts; }

  /// The pose's positions, and then the colliders' points. They last until the next call to the
  /// term.
  [[nodiscard]] std::span<const Vec3> points_at(const Pose& pose) const;

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;
  void follow(const Pose& from, const NewtonMove& move) override;

 private:
  std::vector<Vec3> start_;
  mutable std::vector<Vec3> points_;  // Room for points_at().
  std::span<Contact> contacts_;
};

}  // namespace muslin
