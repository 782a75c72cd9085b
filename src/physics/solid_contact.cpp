#include "physics/solid_contact.hpp"

#include <algorithm>

namespace muslin {
namespace {

constexpr std::array<Vec3, 2> unsheared{};

}  // namespace

SolidContactTerm::SolidContactTerm(const RigidUnknowns& unknowns, SolidSearch& search,
                                   const SolidPassage& passage, std::vector<SolidTouch> earlier)
    : unknowns_(unknowns), search_(search), passage_(passage), touches_(std::move(earlier)) {}

std::span<SolidTouch> SolidContactTerm::head_for(std::span<const RigidState> ends) {
  SolidPassage passage = passage_;
  passage.rigids[1] = ends;
  search_.find(passage, touches_);
  return touches_;
}

/// It bears all rigids and can stop them in a step, unless that would drown the lighter one's
/// inertia in rounding.
double SolidContactTerm::stiffness_of(const SolidTouch& touch) const {
  constexpr double sinking = 2e-5;  // m
  constexpr double most_weights = 100;
  const auto load_of = [&](int rigid) {
    const Rigid& own = unknowns_.rigids[rigid];
    const double speed = top_speed(own, unknowns_.start[rigid]) + norm(touch.carried);
    return own.usual_load() + own.mass * speed / passage_.duration;
  };
  double load = 0;
  for (int rigid = 0; rigid < count(unknowns_.rigids); ++rigid) load += load_of(rigid);
  for (const int rigid : touch.rigids) {
    if (rigid >= 0) load = std::min(load, most_weights * load_of(rigid));
  }
  return load / sinking;
}

std::array<Vec3, 2> SolidContactTerm::Spring::points_in(const Pose& pose) const {
  Vec3 sum = separation;
  for (const auto& [node, map] : links) sum += map * pose.positions[node];
  return {sum};
}

SolidContactTerm::Spring SolidContactTerm::spring_of(const SolidTouch& touch,
                                                     const Pose& pose) const {
  Spring spring{.contact = {.pair = {{0, 1, 1, 1}},
                            .weights = {1, -1},
                            .normal = touch.normal,
                            .stiffness = stiffness_of(touch),
                            .friction = touch.friction,
                            .force = std::max(dot(touch.force, touch.normal), 0.0),
                            .slip = touch.slip}};
  const double step = passage_.duration;
  const double lasting = std::max(touch.overlap - parting_speed * step, 0.0);
  Vec3 now = (touch.gap + lasting) * touch.normal + step * touch.carried;
  for (int i = 0; i < 2; ++i) {
    const int rigid = touch.rigids[i];
    if (rigid < 0) continue;
    const double sign = i == 0 ? 1 : -1;
    now += sign * (pose.positions[unknowns_.shift_node(rigid)] - unknowns_.start[rigid].shift +
                   cross(unknowns_.rotation_in(pose, rigid), touch.arms[i]));
    unknowns_.add_links(rigid, crossing(-1 * touch.arms[i]), touch.normal, sign, spring.links);
  }
  spring.separation = now - spring.points_in(pose)[0];
  spring.contact.activity = activity_at(spring.contact, spring.points_in(pose));
  return spring;
}

double SolidContactTerm::energy(const Pose& pose) const {
  double sum = 0;
  for (const Spring& own : springs_) {
    sum += respond(own.contact, own.points_in(pose), unsheared).energy;
  }
  return sum;
}

void SolidContactTerm::differentiate(const Pose& pose, double /*regularisation*/,
                                     Derivatives& sum) {
  springs_.clear();
  for (const SolidTouch& touch : head_for(unknowns_.states_in(pose))) {
    const Spring& spring = springs_.emplace_back(spring_of(touch, pose));
    const ContactResponse response = respond(spring.contact, spring.points_in(pose), unsheared);
    sum.energy += response.energy;
    sum.add_linked(spring.links, {}, response.gradient, response.hessian);
  }
}

void SolidContactTerm::follow(const Pose& from, const NewtonMove& move) {
  for (int i = 0; i < count(springs_); ++i) {
    const Contact& contact = springs_[i].contact;
    std::array<Vec3, 2> points = springs_[i].points_in(from);
    for (const auto& [node, map] : springs_[i].links) {
      points[0] += map * position_part(move.step, node);
    }
    const bool is_loose = contact.activity == Contact::Activity::loose;
    touches_[i].force =
        (is_loose ? 0 : force_at(contact, gap_of(contact, points))) * contact.normal;
  }
}

std::vector<SolidTouch> SolidContactTerm::loaded_touches(const Pose& pose) const {
  std::vector<SolidTouch> loaded;
  for (int i = 0; i < count(springs_); ++i) {
    if (touches_[i].force == Vec3{}) continue;
    SolidTouch& touch = loaded.emplace_back(touches_[i]);
    Contact contact = springs_[i].contact;
    contact.force = norm(touch.force);
    contact.slip = touch.slip = remaining_slip(contact, springs_[i].points_in(pose), unsheared);
    touch.force = force_with_friction(contact);
  }
  return loaded;
}

}  // namespace muslin
