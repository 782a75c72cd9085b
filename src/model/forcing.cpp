#include "model/forcing.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <iterator>

namespace muslin {
namespace {

double share_at(const Frame& frame, double time) {
  return std::clamp(time / frame.length - frame.index, 0.0, 1.0);
}

}  // namespace

bool fits(const Controls& controls, const Model& model) {
  const Surfaces& surfaces = model.surfaces;
  if (count(controls.colliders) > surfaces.colliders()) return false;
  for (int collider = 0; collider < count(controls.colliders); ++collider) {
    const std::size_t points = controls.colliders[collider].points.size();
    if (points != 0 && points != surfaces.collider_points(collider).size()) return false;
  }
  return controls.pins.empty() ||
         (controls.pins.begin()->first >= 0 && controls.pins.rbegin()->first < model.vertices());
}

void Forcing::colliders_at(double time, std::vector<Vec3>& points) const {
  const Surfaces& surfaces = model.surfaces;
  points.clear();
  for (int collider = 0; collider < surfaces.colliders(); ++collider) {
    if (collider < count(controls.colliders) && !controls.colliders[collider].points.empty()) {
      const double share = share_at(frame, time);
      std::ranges::transform(before.colliders[collider].points, controls.colliders[collider].points,
                             std::back_inserter(points),
                             [&](Vec3 from, Vec3 to) { return lerp(from, to, share); });
    } else {
      model.add_collider_points(collider, time, points);
    }
  }
  assert(count(points) == count(surfaces.mesh.positions) - surfaces.cloth_points);
}

void Forcing::holds_at(double time, double step, std::span<const Vec3> colliders,
                       std::vector<Hold>& holds) const {
  const int whole = model.vertices() - count(rips.copies);
  holds.clear();
  for (const Pin& pin : model.pins) {
    for (int i = 0; i < count(pin.vertices) && pin.holds(time, step); ++i) {
      const auto moved = controls.pins.find(rips.ancestor(pin.vertices[i], whole));
      const Vec3 target =
          moved == controls.pins.end()
              ? pin_target(model.surfaces, pin, i, time, colliders)
              : lerp(before.pins.at(moved->first), moved->second, share_at(frame, time));
      holds.push_back({pin.vertices[i], target, pin.stiffness_at(i)});
    }
  }
  holds.insert(holds.end(), controls.holds.begin(), controls.holds.end());
}

bool Forcing::deforms(int body) const {
  const int collider = body - model.surfaces.cloths;
  assert(collider >= 0);
  return model.surfaces.bodies[body].deforms ||
         (collider < count(controls.colliders) && controls.colliders[collider].deforms);
}

}  // namespace muslin
