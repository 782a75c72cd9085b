#include "solvers/accurate/safe_path.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "collision/sweep.hpp"
#include "physics/unknowns.hpp"

namespace muslin {
namespace {

// Rounds of a detour in which free points are pushed, and in which any are. Zones follow.
constexpr int gentle_rounds = 3;
constexpr int pushing_rounds = 8;

/// Finds contacts by their pairs. Those with one first point are chained together.
class ContactIndex {
 public:
  ContactIndex(std::span<const Contact> contacts, int points)
      : contacts_(contacts), first_(points, -1), next_(contacts.size()) {
    for (int i = 0; i < count(contacts); ++i) {
      next_[i] = std::exchange(first_[contacts[i].pair.points[0]], i);
    }
  }

  [[nodiscard]] const Contact* find(const Pair& pair) const {
    for (int i = first_[pair.points[0]]; i >= 0; i = next_[i]) {
      if (contacts_[i].pair == pair) return &contacts_[i];
    }
    return nullptr;
  }

 private:
  std::span<const Contact> contacts_;
  std::vector<int> first_;  // By point.
  std::vector<int> next_;   // By contact.
};

/// Those that were found after the last change of their points, and those for which zones were
/// made: Newton must learn of these, however far ahead they lie.
std::vector<Contact> latest_contacts(std::vector<std::vector<Contact>> by_round,
                                     std::span<const int> last_changes) {
  std::vector<Contact> ahead;
  for (int round = 0; round < count(by_round); ++round) {
    std::erase_if(by_round[round], [&](const Contact& contact) {
      if (round == pushing_rounds && contact.blocks()) ahead.push_back(contact);
      return std::ranges::any_of(contact.pair.points,
                                 [&](int point) { return last_changes[point] > round; });
    });
    if (round > 0) std::ranges::copy(by_round[round], std::back_inserter(by_round[0]));
  }
  if (!ahead.empty()) {
    const ContactIndex known(by_round[0], count(last_changes));
    std::erase_if(ahead,
                  [&](const Contact& contact) { return known.find(contact.pair) != nullptr; });
    std::ranges::copy(ahead, std::back_inserter(by_round[0]));
  }
  return std::move(by_round[0]);
}

}  // namespace

std::vector<Grip> grips_of(const std::vector<bool>& held) {
  std::vector<Grip> grips(held.size() / vertex_size);
  for (int vertex = 0; vertex < count(grips); ++vertex) {
    grips[vertex] = held[vertex_size * vertex] ? Grip::driven : Grip::free;
  }
  return grips;
}

std::vector<Exemption> exemptions_of(const std::vector<bool>& held) {
  std::vector<Exemption> exemptions(held.size() / vertex_size);
  for (int vertex = 0; vertex < count(exemptions); ++vertex) {
    exemptions[vertex].held = held[vertex_size * vertex];
  }
  return exemptions;
}

SafePath::SafePath(const Surfaces& surfaces, PairSearch& pairs, std::vector<Vec3> start,
                   std::vector<Exemption> exemptions, std::span<const Contact> earlier,
                   std::vector<Contact> remedies)
    : surfaces_(surfaces),
      pairs_(pairs),
      end_(std::move(start)),
      exemptions_(std::move(exemptions)),
      earlier_(earlier),
      remedies_(std::move(remedies)),
      contacts_(earlier.begin(), earlier.end()),
      true_count_(earlier.size()) {
  for (Contact& remedy : remedies_) {
    // A gentle push of bounded size, since the way out may be shut.
    constexpr double softness = 0.05;
    const double gap = gap_of(remedy, end_);
    remedy.stiffness *=
        softness * std::min(1.0, 10 * remedy.range / std::max(remedy.range - gap, remedy.range));
  }
}

/// Hard pins go where they are told, so they take the cloth next to them into a collider.
std::vector<int> SafePath::let_pins_through(std::span<const Contact> contacts) {
  constexpr double least_free_share = 0.1;
  std::vector<int> exempted;
  for (const Contact& contact : contacts) {
    const std::array<int, 4>& points = contact.pair.points;
    const int last = std::ranges::max(points);
    if (!contact.blocks() || surfaces_.is_cloth(last) || surfaces_.body_at(last).has_mass) continue;
    double free_share = 0;
    for (int i = 0; i < 4; ++i) {
      if (surfaces_.is_cloth(points[i]) && !exemptions_[points[i]].held) {
        free_share += std::abs(contact.weights[i]);
      }
    }
    for (int i = 0; i < 4 && free_share < least_free_share; ++i) {
      if (!surfaces_.is_cloth(points[i])) continue;
      exemptions_[points[i]].from_colliders = let_through_ = true;
      exempted.push_back(points[i]);
    }
  }
  return exempted;
}

/// Mends the detour until nothing meets on it. Returns the contacts at its end.
std::vector<Contact> SafePath::go_round(Detour& detour) {
  Sweep found = sweep(surfaces_, pairs_, end_, detour.ends(), exemptions_);
  std::vector<std::vector<Contact>> by_round;
  std::vector<int> last_changes(end_.size());  // By point: the first round that saw its last end.
  for (int round = 0;; ++round) {
    let_through_ = let_through_ || found.left_out;
    const std::vector<Contact>& contacts = by_round.emplace_back(std::move(found.contacts));
    if (std::ranges::none_of(contacts, &Contact::blocks)) break;
    std::vector<int> changed = let_pins_through(contacts);
    if (changed.empty()) {
      changed = round < pushing_rounds
                    ? detour.push_apart(contacts, round < gentle_rounds ? Grip::free : Grip::driven)
                    : detour.join_zones(contacts);
    }
    // A hit that had to wait must be looked at again.
    for (const Contact& contact : contacts) {
      if (contact.blocks()) changed.push_back(std::ranges::min(contact.pair.points));
    }
    for (const int point : changed) last_changes[point] = round + 1;
    found = sweep_again(surfaces_, pairs_, end_, detour.ends(), exemptions_, changed);
  }
  return latest_contacts(std::move(by_round), last_changes);
}

/// The new contacts inherit force and slip.
void SafePath::take_over(std::vector<Contact> found) {
  const ContactIndex last(true_contacts(), count(end_));
  const ContactIndex first(earlier_, count(end_));
  parallel_for(count(found), 2048, [&](int index) {
    Contact& contact = found[index];
    if (const Contact* same = last.find(contact.pair)) contact.force = same->force;
    if (const Contact* same = first.find(contact.pair)) contact.slip = same->slip;
  });
  true_count_ = found.size();
  contacts_ = std::move(found);
  contacts_.insert(contacts_.end(), remedies_.begin(), remedies_.end());
}

void SafePath::head_for(std::span<const Vec3> target, std::span<const Grip> grips) {
  Detour detour(end_, target, grips);
  take_over(go_round(detour));
  end_ = detour.ends();
}

std::vector<Contact> SafePath::loaded_contacts() const {
  std::vector<const Contact*> loaded;
  for (const Contact& contact : true_contacts()) {
    if (contact.force > 0) loaded.push_back(&contact);
  }
  std::ranges::sort(loaded, {}, &Contact::pair);
  std::vector<Contact> result(loaded.size());
  parallel_for(count(loaded), 1024, [&](int index) {
    Contact& contact = result[index] = *loaded[index];
    const std::span<const int> points = contact.pair.points;
    contact.triangles = {pairs_.triangle_with(points.first(contact.pair.first_side)),
                         pairs_.triangle_with(points.subspan(contact.pair.first_side))};
  });
  return result;
}

}  // namespace muslin
