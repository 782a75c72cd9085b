#include "solvers/accurate/safe_path.hpp"

#include <algorithm>

#include "collision/sweep.hpp"
#include "physics/unknowns.hpp"

namespace muslin {
namespace {

// Contact forces, in the units of load_of().
constexpr double pinching_load = 100;
constexpr double impossible_load = 1e5;

const Contact* find(std::span<const Contact> contacts, const Pair& pair) {
  const auto found = std::ranges::lower_bound(contacts, pair, {}, &Contact::pair);
  return found != contacts.end() && found->pair == pair ? &*found : nullptr;
}

/// A point that passes through a surface goes on to hit what lies behind it, from the wrong side.
/// Those hits would conflict with the first one, so they are left out.
void drop_hidden_hits(std::vector<Contact>& contacts, int points) {
  constexpr double slack = 0.05;
  std::vector<double> first_hits(points, 1);
  for (const Contact& contact : contacts) {
    for (const int point : contact.pair.points) {
      first_hits[point] = std::min(first_hits[point], contact.meets_at);
    }
  }
  std::erase_if(contacts, [&](const Contact& contact) {
    return contact.blocks() && contact.force == 0 &&
           std::ranges::all_of(contact.pair.points, [&](int point) {
             return contact.meets_at > first_hits[point] + slack;
           });
  });
}

/// The loads of colliders on the triangles and edges at one vertex.
class ColliderLoads {
 public:
  void add(Vec3 load, Vec3 place, int collider, bool deforms) {
    can_close_ = can_close_ || deforms || (last_ >= 0 && last_ != collider);
    last_ = collider;
    net_ += load;
    gross_ += norm(load);
    places_ += norm(load) * place;
    virial_ += dot(load, place);
  }

  /// Loads that cancel also come of cloth that is wrapped around a collider. But those point away
  /// from each other, by a lever of the collider's size.
  [[nodiscard]] bool pinches(double gap) const {
    return can_close_ && gross_ > pinching_load && norm(net_) < gross_ / 2 &&
           virial_ - dot(net_, places_) / gross_ < gross_ * gap / 2;
  }

 private:
  int last_ = -1;
  bool can_close_ = false;  // One rigid collider cannot.
  Vec3 net_;
  double gross_ = 0;
  Vec3 places_;
  double virial_ = 0;
};

}  // namespace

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

bool SafePath::head_for(std::span<const Vec3> target, bool creep) {
  Sweep found = sweep(surfaces_, pairs_, end_, target, exemptions_);
  for (Contact& contact : found.contacts) {
    if (const Contact* last = find(true_contacts(), contact.pair)) contact.force = last->force;
    if (const Contact* first = find(earlier_, contact.pair)) contact.slip = first->slip;
  }
  drop_hidden_hits(found.contacts, count(end_));
  contacts_ = std::move(found.contacts);
  true_count_ = contacts_.size();
  contacts_.insert(contacts_.end(), remedies_.begin(), remedies_.end());
  let_through_ = let_through_ || found.left_out;

  if (found.safe_share == 1) {
    std::ranges::copy(target, end_.begin());
    return true;
  }
  constexpr double restraint = 0.7;
  for (int point = 0; creep && point < count(end_); ++point) {
    end_[point] = lerp(end_[point], target[point], restraint * found.safe_share);
  }
  return false;
}

bool SafePath::forces_fit() const {
  return std::ranges::all_of(true_contacts(), [&](const Contact& contact) {
    return gap_of(contact, end_) > 0.5 * gap_under_load(contact);
  });
}

void SafePath::exempt(const Contact& contact) {
  const bool both_cloth = surfaces_.is_cloth(std::ranges::max(contact.pair.points));
  for (const int point : contact.pair.points) {
    if (!surfaces_.is_cloth(point)) continue;
    (both_cloth ? exemptions_[point].from_cloth : exemptions_[point].from_colliders) = true;
  }
  let_through_ = true;
}

void SafePath::give_way() {
  for (const Contact& contact : true_contacts()) {
    if (contact.blocks()) exempt(contact);
  }
}

std::vector<Contact> SafePath::pinched(const std::function<bool(int body)>& deforms) const {
  const auto has_collider = [&](const Contact& contact) {
    return !surfaces_.is_cloth(std::ranges::max(contact.pair.points));
  };
  std::vector<ColliderLoads> loads(end_.size());
  for (const Contact& contact : true_contacts()) {
    if (!has_collider(contact)) continue;
    const std::array<int, 4>& points = contact.pair.points;
    Vec3 place;
    for (int i = 0; i < 4; ++i) {
      if (surfaces_.is_cloth(points[i])) place += std::abs(contact.weights[i]) * end_[points[i]];
    }
    const int collider = surfaces_.body_of[std::ranges::max(points)];
    for (int i = 0; i < 4; ++i) {
      if (contact.weights[i] != 0) {
        loads[points[i]].add(contact.weights[i] * load_of(contact) * contact.normal, place,
                             collider, deforms(collider));
      }
    }
  }
  const auto is_pinched = [&](int point) {
    return surfaces_.is_cloth(point) && loads[point].pinches(surfaces_.materials[point].gap);
  };
  std::vector<Contact> result;
  std::ranges::copy_if(true_contacts(), std::back_inserter(result), [&](const Contact& contact) {
    return load_of(contact) > pinching_load && has_collider(contact) &&
           std::ranges::any_of(contact.pair.points, is_pinched);
  });
  return result;
}

std::vector<Contact> SafePath::overloaded() const {
  std::vector<Contact> result;
  std::ranges::copy_if(true_contacts(), std::back_inserter(result),
                       [](const Contact& contact) { return load_of(contact) > impossible_load; });
  return result;
}

}  // namespace muslin
