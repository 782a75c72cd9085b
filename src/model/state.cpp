#include "model/state.hpp"

#include <algorithm>
#include <cassert>

namespace muslin {
namespace {

/// Each copy comes after its parent, and each corner is still the same point of the cloth.
bool are_of(const Rips& rips, const Mesh& whole) {
  if (rips.copies.empty()) return true;
  const int first_copy = count(whole.positions);
  int vertices = first_copy;
  for (const Rips::Copy& copy : rips.copies) {
    if (copy.parent < 0 || copy.parent >= vertices++ || copy.frame < 0) return false;
  }
  const auto descends = [&](int vertex, int original) {
    return vertex >= 0 && vertex < vertices && rips.ancestor(vertex, first_copy) == original;
  };
  return std::ranges::equal(rips.triangles, whole.triangles, [&](Triangle torn, Triangle own) {
    return std::ranges::equal(torn, own, descends);
  });
}

}  // namespace

State initial_state(const Model& model) {
  assert(model.surfaces.cloth_points == model.vertices());
  State state{.pose = {model.mesh.positions, model.directors},
              .velocities = std::vector<Vec3>(model.vertices())};
  std::copy_n(model.surfaces.mesh.positions.begin(), model.vertices(),
              state.pose.positions.begin());
  for (const Chamber& chamber : model.chambers) {
    const bool by_volume = chamber.gas.kind == Gas::Kind::volume;
    state.gas.push_back({by_volume ? 0 : chamber.gas.value_at(0), chamber.start_volume});
  }
  return state;
}

bool fits(const State& state, const Model& model) {
  const int vertices = model.vertices() + count(state.rips.copies);
  return state.frame >= 0 && count(state.pose.positions) == vertices &&
         count(state.pose.directors) == vertices && count(state.velocities) == vertices &&
         (state.frictions.empty() || state.frictions.size() == model.rest.size()) &&
         state.gas.size() == model.chambers.size() && are_of(state.rips, model.mesh);
}

}  // namespace muslin
