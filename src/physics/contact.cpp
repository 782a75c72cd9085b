#include "physics/contact.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"

namespace muslin {
namespace {

constexpr int contacts_per_task = 1024;

// In one iteration, lest contacts that only seem to conflict run away, or a lull undo the
// hardening.
constexpr double most_growth = 4;
constexpr double most_decay = 0.5;

/// Cloth would tear long before. Harder contacts would only spoil the factorisation.
constexpr double highest_load = 1e6;

}  // namespace

ContactTerm::ContactTerm(std::vector<Vec3> start, std::span<const Vec3> colliders,
                         std::span<const Contact> earlier)
    : start_(std::move(start)),
      points_(start_),
      vertex_of_(start_.size(), -1),
      point_of_(start_.size() - colliders.size()),
      cloth_points_(count(point_of_)),
      loads_(peak_forces(earlier)) {
  std::ranges::copy(colliders, points_.begin() + cloth_points_);
  std::iota(point_of_.begin(), point_of_.end(), 0);
  std::ranges::copy(point_of_, vertex_of_.begin());
}

std::vector<double> ContactTerm::peak_forces(std::span<const Contact> contacts) const {
  std::vector<double> peaks(cloth_points_);
  for (const Contact& contact : contacts) {
    for (int i = 0; i < 4 && contact.force > 0; ++i) {
      const int point = contact.pair.points[i];
      if (point >= cloth_points_ || contact.weights[i] == 0) continue;
      peaks[point] = std::max(peaks[point], contact.force);
    }
  }
  return peaks;
}

// Pairs come and go as cloth slides. A new one must be hard at once, so loads are kept by point.
void ContactTerm::set_contacts(std::span<Contact> contacts, int hardening) {
  contacts_ = contacts;
  hardening_ = hardening;
  if (rigids_ != nullptr) expect_loads();
  parallel_for(hardening, 4 * contacts_per_task, [&](int index) {
    Contact& contact = contacts[index];
    double load = 0;
    for (int i = 0; i < 4; ++i) {
      const int point = contact.pair.points[i];
      if (point < cloth_points_ && contact.weights[i] != 0) load = std::max(load, loads_[point]);
    }
    contact.hardening =
        std::min(hardening_for(contact, contact.firmness * load), highest_load * contact.stiffness);
  });
}

void ContactTerm::add_unknown(int point) {
  vertex_of_[point] = count(point_of_);
  point_of_.push_back(point);
}

std::span<const Vec3> ContactTerm::points_at(const Pose& pose) const {
  for (int i = 0; i < count(point_of_); ++i) {
    if (point_of_[i] >= 0) points_[point_of_[i]] = pose.positions[i];
  }
  if (rigids_ != nullptr) place_rigids(pose);
  return points_;
}

double ContactTerm::energy(const Pose& pose) const {
  const std::span<const Vec3> points = points_at(pose);
  return parallel_sum(count(contacts_), contacts_per_task,
                      [&](int index) { return respond(contacts_[index], points, start_).energy; });
}

void ContactTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  assumed_shifts_.clear();
  for (int i = 0; rigids_ != nullptr && i < count(rigids_->rigids); ++i) {
    assumed_shifts_.push_back(pose.positions[rigids_->shift_node(i)]);
  }
  const std::span<const Vec3> points = points_at(pose);
  parallel_for(count(contacts_), contacts_per_task, [&](int index) {
    contacts_[index].activity = activity_at(contacts_[index], points);
  });
  std::vector<const Contact*> active;
  for (const Contact& contact : contacts_) {
    if (contact.activity != Contact::Activity::loose) active.push_back(&contact);
  }
  std::vector<std::pair<double, Vec3>> parts(active.size());  // Of the energy and the gradient.
  sum.hessian.couplings.resize(sum.hessian.couplings.size() + active.size());
  const std::span couplings = std::span(sum.hessian.couplings).last(active.size());
  parallel_for(count(active), contacts_per_task, [&](int index) {
    const Contact& contact = *active[index];
    const ContactResponse response = respond(contact, points, start_);
    parts[index] = {response.energy, response.gradient};
    couplings[index] = {.weights = contact.weights, .stiffness = response.hessian};
    for (int i = 0; i < 4; ++i) {
      couplings[index].vertices[i] =
          contact.weights[i] == 0 ? -1 : vertex_of_[contact.pair.points[i]];
    }
  });
  for (int index = 0; index < count(active); ++index) {
    const auto& [energy, gradient] = parts[index];
    sum.energy += energy;
    for (int i = 0; i < 4; ++i) {
      if (const int vertex = couplings[index].vertices[i]; vertex >= 0) {
        add_to_position(sum.gradient, vertex, couplings[index].weights[i] * gradient);
      }
    }
    if (rigids_ != nullptr) link_rigids(pose, *active[index], couplings[index], gradient, sum);
  }
}

// The forces after the full step balance the other terms, as the true ones will.
void ContactTerm::follow(const Pose& from, const NewtonMove& move) {
  Pose ahead{.positions = from.positions};
  for (int i = 0; i < count(point_of_); ++i) ahead.positions[i] += position_part(move.step, i);
  const std::span<const Vec3> points = points_at(ahead);
  parallel_for(count(contacts_), contacts_per_task, [&](int index) {
    Contact& contact = contacts_[index];
    contact.force = contact.activity == Contact::Activity::loose
                        ? 0
                        : std::min(force_at(contact, gap_of(contact, points)),
                                   most_growth * force_at(contact, core_share * contact.range));
  });
  const std::vector<double> peaks = peak_forces(contacts_.first(hardening_));
  for (int i = 0; i < cloth_points_; ++i) loads_[i] = std::max(peaks[i], most_decay * loads_[i]);
}

}  // namespace muslin
