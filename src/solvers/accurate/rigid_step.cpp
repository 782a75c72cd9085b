#include "solvers/accurate/rigid_step.hpp"

#include <algorithm>
#include <map>

#include "physics/impulses.hpp"

namespace muslin {
namespace {

ImplicitStep formula_for(std::span<const RigidState> now, std::span<const RigidState> earlier,
                         const Integrator& integrator) {
  ImplicitStep formula{.reach = integrator.formula().reach};
  for (int i = 0; i < count(now); ++i) {
    formula.still.push_back(lerp(now[i].shift, earlier[i].shift, -integrator.memory()));
    formula.coasting.push_back(lerp(now[i].velocity, earlier[i].velocity, -integrator.memory()));
  }
  return formula;
}

}  // namespace

RigidStep::RigidStep(const Model& model, const Surfaces& surfaces, SolidSearch& search,
                     const State& start, const AccurateMemory& memory, const Integrator& integrator,
                     std::array<std::span<const Vec3>, 2> colliders)
    : unknowns(model, surfaces, start.rigids),
      motion(unknowns, formula_for(start.rigids, memory.earlier_rigids, integrator), model.gravity,
             integrator.step()),
      contact(unknowns, search,
              {.colliders = colliders, .rigids = {start.rigids}, .duration = integrator.step()},
              memory.touches),
      memory_(memory),
      colliders_(colliders),
      step_(integrator.step()) {}

/// By rigid: with cloth as the step starts, if it has any.
std::vector<const Contact*> RigidStep::hardest_contacts() const {
  std::vector<const Contact*> hardest(unknowns.rigids.size());
  for (const Contact& own : memory_.contacts) {
    const int rigid = unknowns.rigid_in(own);
    if (rigid >= 0 && (hardest[rigid] == nullptr || own.force > hardest[rigid]->force)) {
      hardest[rigid] = &own;
    }
  }
  return hardest;
}

/// A jaw that lags keeps its gap to the cloth that holds it back.
Vec3 RigidStep::way_of_jaw(int rigid, const Contact& hardest, std::span<const Vec3> start_points,
                           const Pose& cloth) const {
  const Vec3 lag = unknowns.start[rigid].shift;
  if (norm(lag) < hardest.range / 10) return {};
  Vec3 parting;
  double sign = 0;
  for (int i = 0; i < 4; ++i) {
    const int point = hardest.pair.points[i];
    const int collider_point = point - unknowns.surfaces.cloth_points;
    const Vec3 end =
        collider_point < 0 ? cloth.positions[point] : colliders_[1][collider_point] + lag;
    parting += hardest.weights[i] * (end - start_points[point]);
    if (collider_point >= 0) sign += hardest.weights[i];
  }
  const Vec3 way = -sign * dot(parting, hardest.normal) * hardest.normal;
  return dot(lag + way, lag) < 0 ? -1 * lag : way;
}

/// That any point is expected to go in the step, m.
double RigidStep::longest_way(std::span<const Vec3> start_points, const Pose& cloth) const {
  double longest = jaw_speed * step_;
  for (int i = 0; i < count(cloth.positions); ++i) {
    longest = std::max(longest, norm(cloth.positions[i] - start_points[i]));
  }
  for (int i = 0; i < count(colliders_[0]); ++i) {
    longest = std::max(longest, norm(colliders_[1][i] - colliders_[0][i]));
  }
  for (int i = 0; i < count(unknowns.rigids); ++i) {
    longest = std::max({longest, step_ * top_speed(unknowns.rigids[i], unknowns.start[i]),
                        norm(motion.free_way(i)[0])});
  }
  return longest;
}

// Contacts that conflict, as in a wedge, can be met only very far away.
void RigidStep::confine(Newton& newton) const {
  constexpr double farthest_turn = 1.5;  // rad
  const std::vector<Vec3>& nodes = newton.iterate().pose.positions;
  for (int i = 0; i < count(unknowns.rigids); ++i) {
    const int shift = unknowns.shift_node(i);
    const int turn = unknowns.turn_node(i);
    const Vec3 start = unknowns.start[i].shift;
    newton.move_point(shift, start + at_most(nodes[shift] - start, reach_));
    newton.move_point(turn, at_most(nodes[turn], farthest_turn * unknowns.rigids[i].radius));
  }
}

// One that cloth holds goes on as it did, and any other goes freely. Impulses then keep them out of
// each other, which spares Newton's method most of the search for the touches that count.
void RigidStep::guess(std::span<const Vec3> start_points, Pose& pose) {
  if (unknowns.rigids.empty()) return;
  constexpr double leverage = 3;
  reach_ = leverage * longest_way(start_points, pose);
  const std::vector<const Contact*> hardest = hardest_contacts();
  std::vector<Mover> movers;
  std::vector<RigidState> ends;
  for (int i = 0; i < count(unknowns.rigids); ++i) {
    const Rigid& rigid = unknowns.rigids[i];
    RigidState state = unknowns.start[i];
    auto [way, rotation] = motion.free_way(i);
    if (hardest[i] != nullptr && rigid.is_jaw()) {
      way = way_of_jaw(i, *hardest[i], start_points, pose);
    } else if (hardest[i] != nullptr && memory_.history.step > 0) {
      way = step_ / memory_.history.step * (state.shift - memory_.earlier_rigids[i].shift);
    }
    state.velocity = way / step_;
    state.spin = rotation / step_;
    // A jaw gives way to a collider, but pushes a body that its force can move.
    const double mass = rigid.is_jaw() ? rigid.force * step_ / jaw_speed : rigid.mass;
    movers.push_back({state.velocity, state.spin, 1 / mass,
                      rigid.is_jaw() ? Mat3{} : inverse(inertia_at(rigid, state.turn))});
    ends.push_back(coasted(state, step_));
  }
  const std::span<SolidTouch> touches = contact.head_for(ends);
  std::vector<SolidTouch> trial(touches.begin(), touches.end());
  for (SolidTouch& touch : trial) {
    if (std::ranges::any_of(touch.rigids,
                            [&](int i) { return i >= 0 && unknowns.rigids[i].is_jaw(); })) {
      touch.friction = 0;
      touch.force = {};
    }
  }
  resolve(movers, trial, step_);
  for (int i = 0; i < count(trial); ++i) {
    if (touches[i].force == Vec3{}) touches[i].force = trial[i].force;
  }
  for (int i = 0; i < count(movers); ++i) {
    pose.positions.push_back(unknowns.start[i].shift + step_ * movers[i].velocity);
    pose.positions.push_back(step_ * unknowns.rigids[i].radius * movers[i].spin);
  }
}

double RigidStep::imbalance(const Pose& pose, const ContactTerm& cloth) const {
  if (unknowns.rigids.empty()) return 0;
  std::vector<Vec3> forces(unknowns.rigids.size());
  cloth.add_forces_on_rigids(pose, forces);
  for (const SolidTouch& touch : contact.loaded_touches(pose)) {
    for (int side = 0; side < 2; ++side) {
      const int rigid = touch.rigids[side];
      if (rigid < 0) continue;
      const Vec3 friction =
          unknowns.rigids[rigid].is_jaw() ? reject(touch.force, touch.normal) : Vec3{};
      forces[rigid] += (side == 0 ? 1 : -1) * (touch.force - friction);
    }
  }
  double worst = 0;
  for (int i = 0; i < count(forces); ++i) {
    const Vec3 needed = motion.force_needed(pose, i);
    worst = std::max(
        worst, norm(forces[i] - needed) / std::max(unknowns.rigids[i].usual_load(), norm(needed)));
  }
  return worst;
}

double RigidStep::jolt(const Pose& end) const {
  const std::vector<RigidState> ends = motion.end_states(end);
  const double ratio = memory_.history.step > 0 ? step_ / memory_.history.step : 0;
  double most = 0;
  for (int i = 0; i < count(ends); ++i) {
    if (unknowns.rigids[i].is_jaw()) continue;
    const Vec3 start = unknowns.start[i].velocity;
    const Vec3 steady = start + ratio * (start - memory_.earlier_rigids[i].velocity);
    most = std::max(most, step_ * norm(ends[i].velocity - steady));
  }
  return most;
}

double RigidStep::move_between(std::span<const Vec3> before, std::span<const Vec3> after) const {
  double longest = 0;
  for (int node = unknowns.shift_node(0); node < unknowns.end_node(); ++node) {
    longest = std::max(longest, norm(after[node] - before[node]));
  }
  return longest;
}

/// By rigid: whether it presses on a hard pin, or on another collider, if only through cloth.
std::vector<bool> RigidStep::supported(const AccurateMemory& memory,
                                       const std::vector<bool>& held) const {
  std::vector<bool> is_supported(unknowns.rigids.size());
  for (const SolidTouch& touch : memory.touches) {
    for (const int rigid : touch.rigids) {
      if (rigid >= 0) is_supported[rigid] = true;
    }
  }
  const Surfaces& surfaces = unknowns.surfaces;
  std::map<int, int> neighbours;  // By vertex: a point of a collider that it touches.
  for (const Contact& own : memory.contacts) {
    const int point = std::ranges::max(own.pair.points);
    if (surfaces.is_cloth(point)) continue;
    const int vertex = std::ranges::min(own.pair.points);
    const int other = neighbours.emplace(vertex, point).first->second;
    const bool is_firm =
        held[vertex_size * vertex] || surfaces.body_of[other] != surfaces.body_of[point];
    for (const int rigid : {unknowns.rigid_at(point), unknowns.rigid_at(other)}) {
      if (rigid >= 0 && is_firm) {
        is_supported[rigid] = true;
      }
    }
  }
  return is_supported;
}

// The formula remembers the speed before an impact, and would bounce. So after one, the bodies that
// something supports start afresh from their mean velocities.
void RigidStep::finish(const Pose& end, bool converged, const std::vector<bool>& held,
                       std::vector<RigidState>& states, AccurateMemory& memory) const {
  if (states.empty()) return;
  std::vector<RigidState> ends = motion.end_states(end);
  memory.touches = contact.loaded_touches(end);
  memory.earlier_rigids = states;
  const std::vector<bool> is_supported = supported(memory, held);
  constexpr double hard = 2 * standard_gravity;
  bool has_hit = false;
  for (int i = 0; i < count(ends); ++i) {
    has_hit = has_hit || (is_supported[i] && !unknowns.rigids[i].is_jaw() &&
                          norm(ends[i].velocity - states[i].velocity) > hard * step_);
  }
  for (int i = 0; i < count(ends) && has_hit; ++i) {
    if (!is_supported[i]) continue;
    ends[i].velocity = memory.earlier_rigids[i].velocity =
        (ends[i].shift - states[i].shift) / step_;
  }
  // What is left of a missed tolerance, over so short a step, would be a great speed.
  for (int i = 0; i < count(ends) && !converged; ++i) {
    ends[i].velocity = at_most(ends[i].velocity, norm(states[i].velocity));
    ends[i].spin = at_most(ends[i].spin, norm(states[i].spin));
  }
  states = std::move(ends);
}

}  // namespace muslin
