#include "solvers/interface/stillness.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace muslin {
namespace {

constexpr double creeping_speed = 2e-4;  // Of the cloth's size, per second.

/// s. A swing of a metre's length has its top speed within this.
constexpr double watch = 0.5;

}  // namespace

// Cloth that is about to buckle or to slip off is slow too, but it gains speed.
void Stillness::note(const Model& model, const State& state, double step,
                     std::uint64_t own_fingerprint) {
  double fastest = 0;
  for (const Vec3 velocity : state.velocities) fastest = std::max(fastest, dot(velocity, velocity));
  for (int i = 0; i < count(model.rigids); ++i) {
    top_speed = std::max(top_speed, muslin::top_speed(model.rigids[i], state.rigids[i]));
  }
  top_speed = std::max(top_speed, std::sqrt(fastest));
  if (own_fingerprint != fingerprint || top_speed > creeping_speed * extent(model.mesh) ||
      std::ranges::any_of(model.chambers, &Chamber::torn)) {
    *this = {.fingerprint = own_fingerprint};
    return;
  }
  watched += step;
  if (watched < watch) return;
  *this = {.fingerprint = fingerprint,
           .earlier_top_speed = top_speed,
           .asleep = top_speed <= earlier_top_speed};
}

std::uint64_t fingerprint_of(const Forcing& forcing, double time, std::span<const Vec3> colliders,
                             std::span<const Hold> holds) {
  std::uint64_t value = 0;
  const auto mix = [&](auto... numbers) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
    ((value = std::rotl(value ^ std::bit_cast<std::uint64_t>(1.0 * numbers), 23) * odd), ...);
  };
  for (const Vec3 point : colliders) mix(point.x, point.y, point.z);
  for (const auto& [vertex, target, stiffness] : holds) {
    mix(vertex, target.x, target.y, target.z, stiffness);
  }
  for (const auto& [vertex, place, normal, length, backstop] : forcing.controls.leashes) {
    mix(vertex, place.x, place.y, place.z, normal.x, normal.y, normal.z, length, backstop);
  }
  for (const Chamber& chamber : forcing.model.chambers) mix(chamber.gas.value_at(time));
  mix(std::min(time, forcing.model.closing_time()));
  const Air& air = forcing.controls.air;
  const Vec3 gravity = forcing.model.gravity;
  mix(air.density, air.wind.x, air.wind.y, air.wind.z, is_gusty(air) ? time : 0);
  mix(gravity.x, gravity.y, gravity.z, forcing.model.vertices());
  return value;
}

}  // namespace muslin
