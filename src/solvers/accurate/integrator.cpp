#include "solvers/accurate/integrator.hpp"

#include <algorithm>

#include "base/statistics.hpp"
#include "geometry/triangle.hpp"

namespace muslin {

Integrator::Integrator(const World& world, const State& state, double end_time, double step)
    : world_(world),
      state_(state),
      end_time_(end_time),
      step_(step),
      growth_(state.last_step > 0 ? step / state.last_step : 0),
      memory_(square(growth_) / (1 + 2 * growth_)),
      reach_(step * (1 + growth_) / (1 + 2 * growth_)) {
  const std::vector<Vec3>& positions = state.pose.positions;
  for (const Chamber& chamber : world.model.chambers) {
    gas_.push_back(pressure_law(chamber, state.gas[gas_.size()],
                                chamber.enclosure.volume(positions), positions, end_time, step));
  }
}

void Integrator::add_buoyancy(std::vector<Vec3>& forces) const {
  const std::vector<Vec3>& positions = state_.pose.positions;
  for (const Chamber& chamber : world_.model.chambers) {
    const std::vector<int>& vertices = chamber.enclosure.vertices;
    const Vec3 rise = buoyancy(chamber, world_.air.density, world_.model.gravity);
    std::vector<Vec3> areas(positions.size());
    std::ignore = chamber.enclosure.volume(positions, areas);
    const double middle = mean(vertices, [&](int vertex) { return dot(rise, positions[vertex]); });
    for (const int vertex : vertices) {
      forces[vertex] += (dot(rise, positions[vertex]) - middle) * areas[vertex];
    }
  }
}

Vec3 Integrator::drift(int vertex) const {
  return memory_ * (state_.pose.positions[vertex] - state_.earlier_positions[vertex]);
}

Loads Integrator::loads(const std::vector<Vec3>& colliders_before,
                        const std::vector<Vec3>& colliders_after) const {
  const Model& model = world_.model;
  const std::vector<Vec3>& positions = state_.pose.positions;
  Loads loads = weight_at(model, positions);
  loads.origins.insert(loads.origins.end(), colliders_before.begin(), colliders_before.end());

  loads.gas = gas_;
  add_buoyancy(loads.forces);
  const std::vector<Vec3> winds = wind_at(world_.air, positions, end_time_);
  std::vector<Vec3> airflow(positions.size());
  std::ranges::transform(winds, state_.velocities, airflow.begin(),
                         [](Vec3 wind, Vec3 own) { return wind - own; });
  const std::vector<Mat3> resistance =
      air_resistance(world_.air, model.mesh.triangles, positions, airflow);
  for (int vertex = 0; vertex < count(positions); ++vertex) {
    const Vec3 velocity =
        lerp(state_.velocities[vertex], state_.earlier_velocities[vertex], -memory_);
    const double inertia = model.mass(vertex) / square(reach_);
    const Mat3 drag = 1 / reach_ * resistance[vertex];
    loads.stiffness.push_back(scaling(inertia) + drag);
    loads.forces[vertex] += inertia * (drift(vertex) + reach_ * velocity) +
                            drag * (drift(vertex) + reach_ * winds[vertex]);
  }
  for (const Pin& pin : world_.pins) {
    if (!pin.stiffness || !pin.holds(end_time_, step_)) continue;
    for (int index = 0; index < count(pin.vertices); ++index) {
      const int vertex = pin.vertices[index];
      loads.stiffness[vertex] = loads.stiffness[vertex] + scaling(*pin.stiffness);
      loads.forces[vertex] +=
          *pin.stiffness *
          (pin_target(world_, pin, index, end_time_, colliders_after) - positions[vertex]);
    }
  }
  return loads;
}

Pose Integrator::pinned_pose(const std::vector<bool>& held,
                             const std::vector<Vec3>& colliders_after) const {
  const Pose& now = state_.pose;
  Pose pose = now;
  for (const Pin& pin : world_.pins) {
    if (pin.stiffness || !pin.holds(end_time_, step_)) continue;
    for (int index = 0; index < count(pin.vertices); ++index) {
      pose.positions[pin.vertices[index]] =
          pin_target(world_, pin, index, end_time_, colliders_after);
    }
  }
  for (const Triangle& triangle : world_.model.mesh.triangles) {  // A clamp turns its directors.
    if (!std::ranges::all_of(triangle, [&](int vertex) { return held[vertex_size * vertex]; })) {
      continue;
    }
    const Mat3 before = frame_of(gather(now.positions, triangle));
    const Mat3 after = frame_of(gather(pose.positions, triangle));
    for (const int vertex : triangle) {
      pose.directors[vertex] = normalized(from_frame(after, before * now.directors[vertex]));
    }
  }
  return pose;
}

State Integrator::finished(Pose pose) const {
  State state{.frame = state_.frame,
              .pose = std::move(pose),
              .earlier_positions = state_.pose.positions,
              .earlier_velocities = state_.velocities,
              .last_step = step_,
              .halvings = state_.halvings,
              .rips = state_.rips,
              .tears = state_.tears};
  for (int i = 0; i < count(gas_); ++i) {
    const double volume = world_.model.chambers[i].enclosure.volume(state.pose.positions);
    state.gas.push_back({gas_[i].at(volume), volume});
  }
  for (int vertex = 0; vertex < count(state.pose.positions); ++vertex) {
    state.velocities.push_back(
        (state.pose.positions[vertex] - state_.pose.positions[vertex] - drift(vertex)) / reach_);
  }
  return state;
}

double Integrator::error(const Pose& pose) const {
  double sum = 0;
  double mass = 0;
  for (int vertex = 0; vertex < count(pose.positions); ++vertex) {
    const Vec3 velocity =
        lerp(state_.velocities[vertex], state_.earlier_velocities[vertex], -growth_ / 2);
    const Vec3 miss = pose.positions[vertex] - state_.pose.positions[vertex] - step_ * velocity;
    sum += world_.model.mass(vertex) * dot(miss, miss);
    mass += world_.model.mass(vertex);
  }
  return std::sqrt(sum / mass);
}

void absorb_impacts(const Surfaces& surfaces, std::span<const Vec3> before,
                    std::span<const Vec3> after, State& state) {
  for (const Contact& contact : state.contacts) {
    const auto [vertex, first, second, third] = contact.pair.points;
    if (contact.pair.first_side != 1 || !surfaces.is_cloth(vertex) || surfaces.is_cloth(first)) {
      continue;
    }
    const Vec3 relative_shift = separation(contact, after) - separation(contact, before);
    if (contact.force == 0 || -dot(contact.normal, relative_shift) < 0.1 * contact.range) continue;
    const Vec3 collider_velocity =
        (after[vertex] - before[vertex] - relative_shift) / state.last_step;
    const Vec3 relative = state.velocities[vertex] - collider_velocity;
    const Vec3 sliding = reject(relative, contact.normal);
    const double braking = contact.friction * std::abs(dot(relative, contact.normal));
    const Vec3 velocity =
        collider_velocity + (norm(sliding) > braking ? 1 - braking / norm(sliding) : 0) * sliding;
    state.velocities[vertex] = state.earlier_velocities[vertex] = velocity;
    state.earlier_positions[vertex] = after[vertex] - state.last_step * velocity;
  }
}

}  // namespace muslin
