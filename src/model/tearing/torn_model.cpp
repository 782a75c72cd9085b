#include "model/tearing/torn_model.hpp"

#include <algorithm>
#include <cassert>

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

/// The pin with each copy of its vertices too.
Pin ripped_pin(Pin pin, const Rips& rips, int whole) {
  for (int copy = 0; copy < count(rips.copies); ++copy) {
    const auto held = std::ranges::lower_bound(pin.vertices, rips.copies[copy].parent);
    if (held == pin.vertices.end() || *held != rips.copies[copy].parent) continue;
    if (!pin.attachments.empty()) {
      pin.attachments.push_back(pin.attachments[held - pin.vertices.begin()]);
    }
    if (!pin.painted.empty()) pin.painted.push_back(pin.painted[held - pin.vertices.begin()]);
    pin.vertices.push_back(whole + copy);
  }
  return pin;
}

}  // namespace

void Split::extend(std::vector<Vec3>& values) const {
  for (const int parent : parents) values.push_back(values[parent]);
}

void Split::extend_and_part(std::vector<Vec3>& positions) const {
  extend(positions);
  for (const auto& [vertex, shift] : shifts) positions[vertex] += shift;
}

TornModel::TornModel(const Model& whole, const Rips& rips)
    : whole_(whole), can_tear_(whole.cut.can_tear()) {
  if (!rips.copies.empty()) follow(rips);
}

/// The result depends on the rips alone, and not on the way to them.
void TornModel::follow(const Rips& rips) {
  if (!torn_) torn_ = whole_;
  const int vertices = whole_.vertices();
  Mesh mesh{.positions = whole_.mesh.positions, .triangles = rips.triangles};
  extend_to_copies(rips, vertices, mesh.positions);
  torn_->reconnect(std::move(mesh));
  torn_->surfaces = ripped_surfaces(whole_.surfaces, rips);
  std::ranges::transform(whole_.pins, torn_->pins.begin(),
                         [&](const Pin& pin) { return ripped_pin(pin, rips, vertices); });
}

/// Brings the model and the rest of the state up to the state's rips, if there are new ones.
std::optional<Split> TornModel::split(State& state) {
  const int first_copy = now().vertices() - whole_.vertices();
  if (first_copy == count(state.rips.copies)) return std::nullopt;
  Split split{.triangles_before = now().surfaces.mesh.triangles};
  for (const Rips::Copy& copy : std::span(state.rips.copies).subspan(first_copy)) {
    split.parents.push_back(copy.parent);
  }
  follow(state.rips);
  std::vector<Vec3> closed = state.pose.positions;
  split.extend(closed);
  split.shifts = partings(now().surfaces, closed, state.rips, first_copy);
  uncross_lips(now().surfaces, closed, state.rips, split.shifts);
  split.extend_and_part(state.pose.positions);
  split.extend(state.pose.directors);
  split.extend(state.velocities);
  assert(fits(state, whole_));
  return split;
}

std::optional<Split> TornModel::tear(const TearLoads& loads, State& state) {
  if (!(loads.highest() >= 1)) return std::nullopt;
  Ripper ripper(now().mesh, state.rips, state.frame + 1);
  state.tears += run_cracks(now(), state.pose, loads, ripper);
  return split(state);
}

std::optional<Split> TornModel::cut(std::span<const int> vertices, State& state) {
  Ripper(now().mesh, state.rips, state.frame).rip_through(vertices, state.pose.positions);
  return split(state);
}

}  // namespace muslin
