#pragma once

#include <functional>
#include <span>
#include <vector>

#include "collision/pair_search.hpp"
#include "physics/contact_law.hpp"

namespace muslin {

/// The exemptions with which a solve starts: only that held vertices cannot give way.
std::vector<Exemption> exemptions_of(const std::vector<bool>& held);

/// A path on which nothing crosses, led toward Newton's iterate.
///
/// The iterate itself is free to pass through things. Whatever lies on the way to it becomes a
/// contact, so one Newton step answers all the collisions of a time step together, and not only
/// the first. A solve may end only where the path has arrived.
class SafePath {
 public:
  /// Keeps references. `earlier` are the contacts at the start, in order, with force and slip.
  SafePath(const Surfaces& surfaces, PairSearch& pairs, std::vector<Vec3> start,
           std::vector<Exemption> exemptions, std::span<const Contact> earlier,
           std::vector<Contact> remedies);

  /// Finds the contacts on the way to the target, and goes there if nothing blocks. Otherwise it
  /// goes part of the way if `creep` is set. Returns whether it arrived.
  bool head_for(std::span<const Vec3> target, bool creep);

  /// The contacts where colliders press cloth hard from opposite sides. A single collider can
  /// do so only if it deforms.
  [[nodiscard]] std::vector<Contact> pinched(const std::function<bool(int body)>& deforms) const;

  /// The contacts whose forces have run away: cloth has no room, or the step is too long.
  [[nodiscard]] std::vector<Contact> overloaded() const;

  /// Lets the cloth around a contact pass through things of that kind.
  void exempt(const Contact& contact);

  /// Lets the blocking pairs through. The last resort, for motions that leave cloth no way out.
  void give_way();

  /// The true contacts, in order, and then remedies for what is tangled.
  [[nodiscard]] std::span<Contact> contacts() { return contacts_; }
  [[nodiscard]] std::span<const Contact> true_contacts() const {
    return std::span(contacts_).first(true_count_);
  }

  [[nodiscard]] std::span<const Contact> remedies() const { return remedies_; }

  /// Whether every gap at the path's end is near what its estimated force implies.
  [[nodiscard]] bool forces_fit() const;

  /// Whether some pair was let through, so that cloth may now cross something.
  [[nodiscard]] bool let_through() const { return let_through_; }
  [[nodiscard]] const std::vector<Vec3>& end() const { return end_; }

 private:
  const Surfaces& surfaces_;
  PairSearch& pairs_;
  std::vector<Vec3> end_;
  std::vector<Exemption> exemptions_;
  std::span<const Contact> earlier_;
  std::vector<Contact> remedies_;
  std::vector<Contact> contacts_;
  std::size_t true_count_;
  bool let_through_ = false;
};

}  // namespace muslin
