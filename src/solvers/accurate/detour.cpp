#include "solvers/accurate/detour.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace muslin {
namespace {

// Shares of a contact's range.
constexpr double narrow_gap = 0.1;
constexpr double opened_gap = 0.25;

void sort_and_merge(std::vector<int>& points) {
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
}

/// A point that passes through a surface goes on to hit what lies behind it. Those hits would
/// conflict with the first one, so they wait.
std::vector<const Contact*> first_hits(std::span<const Contact> contacts, int points) {
  constexpr float slack = 0.05F;
  std::vector<float> earliest(points, 1);
  for (const Contact& contact : contacts) {
    for (int i = 0; i < 4 && contact.blocks(); ++i) {
      float& own = earliest[contact.pair.points[i]];
      own = std::min(own, static_cast<float>(contact.meets_at));
    }
  }
  std::vector<const Contact*> hits;
  for (const Contact& contact : contacts) {
    const auto is_first = [&](int point) { return contact.meets_at <= earliest[point] + slack; };
    if (contact.blocks() && std::ranges::any_of(contact.pair.points, is_first)) {
      hits.push_back(&contact);
    }
  }
  return hits;
}

}  // namespace

Detour::Detour(std::span<const Vec3> from, std::span<const Vec3> to, std::span<const Grip> grips)
    : from_(from), to_(to), grips_(grips), ends_(to.begin(), to.end()), leashes_(to.size()) {}

/// Returns whether the gap was less than that share of the range.
bool Detour::open(const Contact& contact, double least_gap, Grip firmest_to_move) {
  const double gap = gap_of(contact, ends_);
  if (gap >= least_gap * contact.range) return false;

  // Contacts that conflict would drive a point ever farther. It need go no farther than the deepest
  // of those that press on it.
  double leash = contact.range - std::min(gap_of(contact, to_), 0.0);
  std::array<double, 4> mobilities{};
  for (int i = 0; i < 4; ++i) {
    const int point = contact.pair.points[i];
    if (contact.weights[i] == 0) continue;
    leash = std::max(leash, leashes_[point]);
    const Grip grip = grips_[point];
    const bool has_arrived = grip == Grip::driven && from_[point] == to_[point];
    if (grip <= firmest_to_move && !has_arrived) mobilities[i] = grip == Grip::yielding ? 1 : 0.2;
  }
  double mobility = 0;
  for (int i = 0; i < 4; ++i) mobility += mobilities[i] * square(contact.weights[i]);
  constexpr double least_mobility = 0.1;  // Of the highest, lest a long lever throw a point away.
  mobility = std::max(mobility, least_mobility * std::ranges::max(mobilities));

  for (int i = 0; i < 4; ++i) {
    if (mobilities[i] == 0) continue;
    const int point = contact.pair.points[i];
    const double push = mobilities[i] * contact.weights[i] * (opened_gap * contact.range - gap);
    const Vec3 offset = ends_[point] - to_[point] + push / mobility * contact.normal;
    leashes_[point] = leash;
    ends_[point] = to_[point] + std::min(1.0, 2 * leash / norm(offset)) * offset;
    moved_.push_back(point);
  }
  return true;
}

std::vector<int> Detour::push_apart(std::span<const Contact> contacts, Grip firmest_to_move) {
  constexpr int passes = 8;
  std::vector<const Contact*> watched = first_hits(contacts, count(ends_));
  std::vector<bool> is_hit(ends_.size());
  for (const Contact* hit : watched) {
    for (const int point : hit->pair.points) is_hit[point] = grips_[point] <= firmest_to_move;
  }
  for (const Contact& contact : contacts) {
    const auto may_move = [&](int point) -> bool { return is_hit[point]; };
    if (!contact.blocks() && std::ranges::any_of(contact.pair.points, may_move)) {
      watched.push_back(&contact);
    }
  }
  for (int pass = 0; pass < passes; ++pass) {
    bool opened = false;
    for (const Contact* contact : watched) {
      opened |=
          open(*contact, pass == 0 && contact->blocks() ? opened_gap : narrow_gap, firmest_to_move);
    }
    if (!opened) break;
  }
  sort_and_merge(moved_);
  return std::exchange(moved_, {});
}

std::vector<int> Detour::join_zones(std::span<const Contact> contacts) {
  if (!zones_) zones_.emplace(count(ends_));
  std::vector<int> joined;
  for (const Contact* hit : first_hits(contacts, count(ends_))) {
    for (const int point : hit->pair.points) {
      zones_->join(point, hit->pair.points[0]);
      joined.push_back(point);
    }
  }
  zoned_.insert(zoned_.end(), joined.begin(), joined.end());
  sort_and_merge(zoned_);

  // A zone goes the mean way of its most firmly held points.
  struct Way {
    Grip grip = Grip::yielding;
    Vec3 sum;
    int points = 0;
  };
  std::map<int, Way> ways;
  for (const int point : joined) ways[zones_->find(point)];
  std::vector<int> members;
  for (const int point : zoned_) {
    const auto found = ways.find(zones_->find(point));
    if (found == ways.end()) continue;
    members.push_back(point);
    Way& way = found->second;
    if (grips_[point] > way.grip) way = {.grip = grips_[point]};
    if (grips_[point] < way.grip) continue;
    way.sum += ends_[point] - from_[point];
    ++way.points;
  }
  for (const int point : members) {
    const Way& way = ways[zones_->find(point)];
    ends_[point] = from_[point] + way.sum / way.points;
  }
  return members;
}

}  // namespace muslin
