#include "solvers/accurate/memory.hpp"

#include <algorithm>
#include <tuple>

#include "base/serialise.hpp"
#include "model/carry.hpp"
#include "model/state_fields.hpp"

namespace muslin {

auto fields_of(Is<Contact> auto& a) {
  return std::tie(a.pair.points, a.pair.first_side, a.triangles, a.weights, a.normal, a.range,
                  a.stiffness, a.friction, a.force, a.slip);
}

auto fields_of(Is<Dent> auto& a) {
  return std::tie(a.point, a.allowance, a.opposite, a.way_out, a.offset);
}

auto fields_of(Is<DirectSolver::Memory> auto& a) {
  return std::tie(a.links, a.least_work, a.wasted_work);
}

auto fields_of(Is<StepHistory> auto& a) { return std::tie(a.positions, a.velocities, a.step); }

auto fields_of(Is<AccurateMemory> auto& a) {
  return std::tie(a.history, a.halvings, a.contacts, a.may_be_tangled, a.dents, a.elimination,
                  a.stillness, a.earlier_rigids, a.touches, a.pulls);
}

namespace {

/// The triangle that holds a contact's point `i`.
int holder_of(const Contact& contact, int i) {
  return contact.triangles[i < contact.pair.first_side ? 0 : 1];
}

bool lies_on(const Contact& contact, const Mesh& mesh) {
  for (int i = 0; i < 4; ++i) {
    const int triangle = holder_of(contact, i);
    if (triangle < 0 || triangle >= count(mesh.triangles) ||
        std::ranges::count(mesh.triangles[triangle], contact.pair.points[i]) == 0) {
      return false;
    }
  }
  return true;
}

}  // namespace

AccurateMemory AccurateMemory::of(std::string_view bytes, const Surfaces& surfaces,
                                  const State& state) {
  if (bytes.empty()) {
    return {.history = {state.pose.positions, state.velocities}, .earlier_rigids = state.rigids};
  }
  AccurateMemory memory;
  std::string_view rest = bytes;
  deserialise(rest, memory.history);
  if (!rest.empty()) memory = from_bytes<AccurateMemory>(bytes);
  const auto is_known = [&](const Contact& own) { return lies_on(own, surfaces.mesh); };
  const auto is_on_collider = [&](const Dent& own) {
    return std::min(own.point, own.opposite) >= surfaces.cloth_points &&
           std::max(own.point, own.opposite) < count(surfaces.mesh.positions);
  };
  const auto is_in_cloth = [&](std::array<int, 2> link) {
    return link[0] >= 0 && link[0] < link[1] && link[1] < surfaces.cloth_points;
  };
  const auto is_on_cloth = [&](const std::pair<int, Vec3>& pull) {
    return pull.first >= 0 && surfaces.is_cloth(pull.first);
  };
  const auto is_of_colliders = [&](const SolidTouch& touch) {
    return std::ranges::min(touch.colliders) >= 0 &&
           std::ranges::max(touch.colliders) < surfaces.colliders();
  };
  if (!std::ranges::all_of(memory.dents, is_on_collider) ||
      !std::ranges::all_of(memory.elimination.links, is_in_cloth) ||
      count(memory.history.positions) != surfaces.cloth_points ||
      count(memory.history.velocities) != surfaces.cloth_points || memory.halvings < 0 ||
      memory.earlier_rigids.size() != state.rigids.size() ||
      !std::ranges::all_of(memory.pulls, is_on_cloth) ||
      !std::ranges::all_of(memory.touches, is_of_colliders) || memory.halvings > most_halvings ||
      !std::ranges::all_of(memory.contacts, is_known)) {
    throw Error("the solver's saved state does not fit this cloth");
  }
  return memory;
}

std::string AccurateMemory::bytes() const { return to_bytes(*this); }

void AccurateMemory::take_velocities(const State& state) {
  history.velocities = state.velocities;
  for (int i = 0; i < count(state.velocities); ++i) {
    history.positions[i] = state.pose.positions[i] - history.step * state.velocities[i];
  }
  for (int i = 0; i < count(state.rigids); ++i) {
    earlier_rigids[i] = coasted(state.rigids[i], -history.step);
  }
}

void AccurateMemory::carry(const Affine& motion, const Model& model) {
  State earlier{.pose = {std::move(history.positions)},
                .velocities = std::move(history.velocities),
                .rigids = std::move(earlier_rigids)};
  muslin::carry(motion, model, earlier);
  history = {std::move(earlier.pose.positions), std::move(earlier.velocities), history.step};
  earlier_rigids = std::move(earlier.rigids);
  const auto turn = [&](auto&... vectors) { ((vectors = motion.linear * vectors), ...); };
  for (Contact& contact : contacts) turn(contact.normal, contact.slip);
  for (Dent& dent : dents) turn(dent.offset, dent.way_out);
  for (SolidTouch& touch : touches) turn(touch.force, touch.slip);
  may_be_tangled = true;  // Not every collider need have come along.
}

void AccurateMemory::follow(const Split& split, const Surfaces& surfaces) {
  const int before_tear = count(history.positions);
  const int added = surfaces.cloth_points - before_tear;
  for (Dent& dent : dents) {
    dent.point += added;
    dent.opposite += added;
  }
  split.extend_and_part(history.positions);
  split.extend(history.velocities);
  for (Contact& contact : contacts) {
    for (int i = 0; i < 4; ++i) {
      int& point = contact.pair.points[i];
      if (point >= before_tear) {
        point += added;
        continue;
      }
      const Triangle& before = split.triangles_before[holder_of(contact, i)];
      const Triangle& after = surfaces.mesh.triangles[holder_of(contact, i)];
      point = after[std::ranges::find(before, point) - before.begin()];
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::pair);
  may_be_tangled = true;
  stillness = {};
}

}  // namespace muslin
