// The part of the contact term in which cloth touches rigids.
#include <algorithm>
#include <cmath>
#include <set>

#include "physics/contact.hpp"

namespace muslin {

void ContactTerm::add_rigids(const RigidUnknowns& rigids, double step) {
  rigids_ = &rigids;
  step_ = step;
  point_of_.resize(rigids.end_node(), -1);
  colliders_[0].assign(start_.begin() + cloth_points_, start_.end());
  colliders_[1].assign(points_.begin() + cloth_points_, points_.end());
}

// A rigid may weigh as much as a million vertices, which hardening would take too long to learn. So
// the vertices that it touches share its force or its weight, and what would stop it within the
// step.
void ContactTerm::expect_loads() {
  // A spring that hardens under a body flings it. With this, its usual loads harden none.
  constexpr double reserve = 8;
  const auto for_each_bearer = [&](const auto& visit) {
    for (const Contact& contact : contacts_.first(hardening_)) {
      const int rigid = rigids_->rigid_in(contact);
      for (int i = 0; i < 4 && rigid >= 0; ++i) {
        const int point = contact.pair.points[i];
        if (point < cloth_points_ && contact.weights[i] != 0) visit(contact, rigid, point);
      }
    }
  };
  std::vector<std::set<int>> bearers(rigids_->rigids.size());
  for_each_bearer(
      [&](const Contact& /*contact*/, int rigid, int point) { bearers[rigid].insert(point); });
  for_each_bearer([&](const Contact& contact, int rigid, int point) {
    const double approach =
        -rigids_->side_in(contact) * dot(rigids_->start[rigid].velocity, contact.normal);
    const Rigid& own = rigids_->rigids[rigid];
    const double load =
        std::max(reserve * own.usual_load(), own.usual_load() + own.mass * approach / step_);
    loads_[point] = std::max(loads_[point], load / count(bearers[rigid]));
  });
}

void ContactTerm::place_rigids(const Pose& pose) const {
  const std::vector<RigidState> states = rigids_->states_in(pose);
  for (int i = 0; i < count(states); ++i) {
    const Rigid& rigid = rigids_->rigids[i];
    const auto own = [&](std::span<Vec3> all) {
      return rigids_->surfaces.part_of(all.subspan(cloth_points_), rigid.collider);
    };
    const auto given = [&](int end) {
      return rigids_->surfaces.part_of(std::span(colliders_[end]), rigid.collider);
    };
    std::ranges::transform(given(1), own(points_).begin(), displacement(rigid, states[i]));
    if (!rigid.is_jaw() || assumed_shifts_.empty()) continue;
    // Friction has no part in a jaw's energy, so it does not see the jaw yield within an iteration.
    std::ranges::transform(given(0), own(start_).begin(),
                           Affine{.shift = states[i].shift - assumed_shifts_[i]});
  }
}

void ContactTerm::link_rigids(const Pose& pose, const Contact& contact,
                              const Hessian::Coupling& coupling, Vec3 gradient,
                              Derivatives& sum) const {
  const int rigid = rigids_->rigid_in(contact);
  if (rigid < 0) return;
  std::vector<Link> cloth;
  Vec3 place;
  double sign = 0;
  for (int i = 0; i < 4; ++i) {
    const double weight = contact.weights[i];
    if (coupling.vertices[i] >= 0) cloth.push_back({coupling.vertices[i], scaling(weight)});
    if (contact.pair.points[i] < cloth_points_) continue;
    place += std::abs(weight) * points_[contact.pair.points[i]];
    sign += weight;
  }
  std::vector<Link> links;
  rigids_->add_links(rigid, rigids_->lever_at(pose, rigid, place), contact.normal, sign, links);
  sum.add_linked(links, cloth, gradient, coupling.stiffness);
}

void ContactTerm::add_forces_on_rigids(const Pose& pose, std::span<Vec3> forces) const {
  const std::span<const Vec3> points = points_at(pose);
  for (Contact contact : contacts_) {
    const int rigid = rigids_->rigid_in(contact);
    if (rigid < 0) continue;
    contact.slip =
        rigids_->rigids[rigid].is_jaw() ? Vec3{} : remaining_slip(contact, points, start_);
    forces[rigid] += rigids_->side_in(contact) * force_with_friction(contact);
  }
}

}  // namespace muslin
