#include "solvers/accurate/integrator.hpp"
#include "base/parallel.hpp"
#include "geometry/triangle.hpp"

#include <cmath>
#include <utility>

namespace muslin {

Integrator::Integrator(const Model& model, const State& start, const StepHistory& history,
                       double step)
    : model_(model), step_(step) {
  const double ratio = history.step > 0 ? step / history.step : 0;
  memory_ = square(ratio) / (1 + 2 * ratio);
  formula_.reach = step * (1 + ratio) / (1 + 2 * ratio);
  for (int vertex = 0; vertex < model.vertices(); ++vertex) {
    const Vec3 position = start.pose.positions[vertex];
    const Vec3 velocity = start.velocities[vertex];
    formula_.still.push_back(lerp(position, history.positions[vertex], -memory_));
    formula_.coasting.push_back(lerp(velocity, history.velocities[vertex], -memory_));
    predicted_.push_back(position + step * lerp(velocity, history.velocities[vertex], -ratio / 2));
  }
}

double Integrator::error(const Pose& end) const {
  double sum = 0;
  double mass = 0;
  for (int vertex = 0; vertex < model_.vertices(); ++vertex) {
    const Vec3 miss = end.positions[vertex] - predicted_[vertex];
    sum += model_.masses[vertex] * dot(miss, miss);
    mass += model_.masses[vertex];
  }
  return std::sqrt(sum / mass);
}

void Integrator::finish(Pose end, State& state, StepHistory& history) const {
  history = {std::move(state.pose.positions), state.velocities, step_};
  state.pose = std::move(end);
  for (int vertex = 0; vertex < model_.vertices(); ++vertex) {
    state.velocities[vertex] = formula_.velocity_at(vertex, state.pose.positions[vertex]);
  }
}

Pose coasted(const Mesh& mesh, const State& state, const StepHistory& history, double time) {
  const Pose& start = state.pose;
  Pose pose = start;
  for (int i = 0; i < count(pose.positions); ++i) {
    pose.positions[i] += history.step > 0
                             ? time / history.step * (start.positions[i] - history.positions[i])
                             : time * state.velocities[i];
  }
  std::vector<Vec3> spins(
      mesh.triangles.size());  // The axis of each normal's turn, times its sine.
  parallel_for(count(spins), 4096, [&](int index) {
    const Vec3 before = area_vector(gather(start.positions, mesh.triangles[index]));
    const Vec3 after = area_vector(gather(pose.positions, mesh.triangles[index]));
    const double sizes = std::sqrt(dot(before, before) * dot(after, after));
    if (sizes > 0) spins[index] = cross(before, after) / sizes;
  });
  std::vector<Vec3> sums(pose.directors.size());
  std::vector<int> uses(sums.size());
  for (int index = 0; index < count(spins); ++index) {
    for (const int vertex : mesh.triangles[index]) {
      sums[vertex] += spins[index];
      ++uses[vertex];
    }
  }
  for (int i = 0; i < count(sums); ++i) {
    Vec3& director = pose.directors[i];
    if (sums[i] != Vec3{}) director = normalized(director + cross(sums[i] / uses[i], director));
  }
  return pose;
}

void absorb_impacts(const Model& model, const Surfaces& surfaces, std::span<const Contact> contacts,
                    std::span<const Vec3> before, std::span<const Vec3> after, State& state,
                    StepHistory& history) {
  for (const Contact& contact : contacts) {
    const auto [vertex, first, second, third] = contact.pair.points;
    if (contact.pair.first_side != 1 || !surfaces.is_cloth(vertex) || surfaces.is_cloth(first) ||
        model.is_body(surfaces.body_of[first] - surfaces.cloths)) {
      continue;
    }
    const Vec3 relative_shift = separation(contact, after) - separation(contact, before);
    if (contact.force == 0 || -dot(contact.normal, relative_shift) < 0.1 * contact.range) continue;
    const Vec3 collider_velocity = (after[vertex] - before[vertex] - relative_shift) / history.step;
    const Vec3 relative = state.velocities[vertex] - collider_velocity;
    const Vec3 sliding = reject(relative, contact.normal);
    const double braking = contact.friction * std::abs(dot(relative, contact.normal));
    const Vec3 velocity =
        collider_velocity + (norm(sliding) > braking ? 1 - braking / norm(sliding) : 0) * sliding;
    state.velocities[vertex] = history.velocities[vertex] = velocity;
    history.positions[vertex] = after[vertex] - history.step * velocity;
  }
}

}  // namespace muslin
