#include "solvers/accurate/memory.hpp"

#include <algorithm>
#include <tuple>

#include "base/serialise.hpp"

namespace muslin {

auto fields_of(Is<Contact> auto& a) {
  return std::tie(a.pair.points, a.pair.first_side, a.triangles, a.weights, a.normal, a.range,
                  a.stiffness, a.friction, a.force, a.slip);
}

auto fields_of(Is<AccurateMemory> auto& a) {
  return std::tie(a.history.positions, a.history.velocities, a.history.step, a.halvings,
                  a.regularisation, a.contacts, a.may_be_tangled);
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

AccurateMemory AccurateMemory::of(std::string_view bytes, const Model& model, const State& state) {
  if (bytes.empty()) return {.history = {state.pose.positions, state.velocities}};
  auto memory = from_bytes<AccurateMemory>(bytes);
  const auto is_known = [&](const Contact& own) { return lies_on(own, model.surfaces.mesh); };
  if (count(memory.history.positions) != model.vertices() ||
      count(memory.history.velocities) != model.vertices() || memory.halvings < 0 ||
      memory.halvings > most_halvings || !std::ranges::all_of(memory.contacts, is_known)) {
    throw Error("the solver's saved state does not fit this cloth");
  }
  return memory;
}

std::string AccurateMemory::bytes() const { return to_bytes(*this); }

void AccurateMemory::follow(const Split& split, const Model& model) {
  split.extend_and_part(history.positions);
  split.extend(history.velocities);
  for (Contact& contact : contacts) {
    for (int i = 0; i < 4; ++i) {
      const Triangle& before = split.triangles_before[holder_of(contact, i)];
      const Triangle& after = model.surfaces.mesh.triangles[holder_of(contact, i)];
      int& point = contact.pair.points[i];
      point = after[std::ranges::find(before, point) - before.begin()];
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::pair);
  may_be_tangled = true;
}

}  // namespace muslin
