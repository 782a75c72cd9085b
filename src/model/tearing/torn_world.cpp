#include "model/tearing/torn_world.hpp"

#include <algorithm>

#include "geometry/triangle.hpp"
#include "model/tearing/cracks.hpp"
#include "model/tearing/lips.hpp"

namespace muslin {
namespace {

Surfaces ripped_surfaces(const Surfaces& whole, const Rips& rips) {
  Surfaces surfaces = whole;
  const int copies = count(rips.copies);
  const auto insert_copies = [&](auto& values) {
    auto cloth = std::vector(values.begin(), values.begin() + whole.cloth_points);
    extend_to_copies(rips, whole.cloth_points, cloth);
    values.insert(values.begin() + whole.cloth_points, cloth.end() - copies, cloth.end());
  };
  insert_copies(surfaces.mesh.positions);
  insert_copies(surfaces.body_of);
  insert_copies(surfaces.materials);
  surfaces.cloth_points += copies;
  for (Triangle& triangle : surfaces.mesh.triangles) {
    for (int& point : triangle) point += copies;
  }
  std::ranges::copy(rips.triangles, surfaces.mesh.triangles.begin());
  const Mesh cloth{.positions = std::vector<Vec3>(surfaces.cloth_points),
                   .triangles = rips.triangles};
  std::ranges::copy(first_uses(cloth), surfaces.uses.begin());
  for (const auto& [vertex, shift] : partings(surfaces, surfaces.mesh.positions, rips, 0)) {
    surfaces.mesh.positions[vertex] += shift;
  }
  return surfaces;
}

/// It holds each copy of its vertices too.
Pin ripped_pin(Pin pin, const Rips& rips, int whole) {
  for (int copy = 0; copy < count(rips.copies); ++copy) {
    const auto held = std::ranges::lower_bound(pin.vertices, rips.copies[copy].parent);
    if (held == pin.vertices.end() || *held != rips.copies[copy].parent) continue;
    if (!pin.attachments.empty()) {
      pin.attachments.push_back(pin.attachments[held - pin.vertices.begin()]);
    }
    pin.vertices.push_back(whole + copy);
  }
  return pin;
}

void renumber(std::vector<Contact>& contacts, const std::vector<Triangle>& before,
              const std::vector<Triangle>& after) {
  for (Contact& contact : contacts) {
    for (int i = 0; i < 4; ++i) {
      const int triangle = contact.triangles[i < contact.pair.first_side ? 0 : 1];
      int& point = contact.pair.points[i];
      point =
          after[triangle][std::ranges::find(before[triangle], point) - before[triangle].begin()];
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::pair);
}

}  // namespace

TornWorld::TornWorld(const World& whole, const Rips& rips)
    : whole_(whole), can_tear_(whole.model.cut.can_tear()) {
  if (!rips.copies.empty()) follow(rips);
}

/// The result depends on the rips alone, and not on the way to them.
void TornWorld::follow(const Rips& rips) {
  if (!torn_) torn_ = whole_;
  const int vertices = whole_.surfaces.cloth_points;
  Mesh mesh{.positions = whole_.model.mesh.positions, .triangles = rips.triangles};
  extend_to_copies(rips, vertices, mesh.positions);
  torn_->model.reconnect(std::move(mesh));
  torn_->surfaces = ripped_surfaces(whole_.surfaces, rips);
  std::ranges::transform(whole_.pins, torn_->pins.begin(),
                         [&](const Pin& pin) { return ripped_pin(pin, rips, vertices); });
}

/// Brings the world and the rest of the state up to the state's rips.
bool TornWorld::take_on(State& state) {
  const int vertices = whole_.surfaces.cloth_points;
  const int first_copy = now().surfaces.cloth_points - vertices;
  if (first_copy == count(state.rips.copies)) return false;
  const std::vector<Triangle> before = now().surfaces.mesh.triangles;
  follow(state.rips);
  for (auto* values : {&state.pose.positions, &state.pose.directors, &state.velocities,
                       &state.earlier_positions, &state.earlier_velocities}) {
    if (count(*values) == vertices + first_copy) extend_to_copies(state.rips, vertices, *values);
  }
  std::map<int, Vec3> shifts =
      partings(now().surfaces, state.pose.positions, state.rips, first_copy);
  uncross_lips(now().surfaces, state.pose.positions, state.rips, shifts);
  for (const auto& [vertex, shift] : shifts) {
    state.pose.positions[vertex] += shift;
    state.earlier_positions[vertex] += shift;
  }
  renumber(state.contacts, before, now().surfaces.mesh.triangles);
  state.may_be_tangled = true;
  return true;
}

bool TornWorld::tear(const TearLoads& loads, State& state) {
  if (!(loads.highest() >= 1)) return false;
  Ripper ripper(now().model.mesh, state.rips, state.frame + 1);
  state.tears += run_cracks(now(), state.pose, loads, ripper);
  return take_on(state);
}

bool TornWorld::cut(std::span<const int> vertices, int frame, State& state) {
  Ripper(now().model.mesh, state.rips, frame).rip_through(vertices, state.pose.positions);
  return take_on(state);
}

}  // namespace muslin
