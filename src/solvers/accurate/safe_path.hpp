#pragma once

#include <span>
#include <vector>

#include "collision/pair_search.hpp"
#include "physics/contact_law.hpp"
#include "solvers/accurate/detour.hpp"

namespace muslin {

/// The exemptions with which a solve starts: only that held vertices cannot give way.
std::vector<Exemption> exemptions_of(const std::vector<bool>& held);

/// By vertex, from the unknowns that are held.
std::vector<Grip> grips_of(const std::vector<bool>& held);

/// A path on which nothing crosses, led after Newton's iterate.
///
/// The iterate itself is free to pass through things. The path follows it everywhere but at those
/// places, and what touches at the path's end becomes a contact. So one Newton step answers all the
/// collisions of a time step together, and a step can end at any iteration without a crossing.
class SafePath {
 public:
  /// Keeps references. `earlier` are the contacts at the start, in order, with force and slip.
  SafePath(const Surfaces& surfaces, PairSearch& pairs, std::vector<Vec3> start,
           std::vector<Exemption> exemptions, std::span<const Contact> earlier,
           std::vector<Contact> remedies);

  /// Goes as near to the target as it can, and finds the contacts there.
  void head_for(std::span<const Vec3> target, std::span<const Grip> grips);

  /// The true contacts, and then remedies for what is tangled.
  [[nodiscard]] std::span<Contact> contacts() { return contacts_; }
  [[nodiscard]] std::span<const Contact> true_contacts() const {
    return std::span(contacts_).first(true_count_);
  }

  /// Those that bear a force, in order of their pairs.
  [[nodiscard]] std::vector<Contact> loaded_contacts() const;

  /// Whether cloth may cross something: it did at the start, or a pin has dragged it through.
  [[nodiscard]] bool may_be_tangled() const { return let_through_ || !remedies_.empty(); }
  [[nodiscard]] const std::vector<Vec3>& end() const { return end_; }

 private:
  std::vector<int> let_pins_through(std::span<const Contact> contacts);
  std::vector<Contact> go_round(Detour& detour);
  void take_over(std::vector<Contact> found);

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
