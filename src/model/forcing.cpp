#include "model/forcing.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>

namespace muslin {
namespace {

double share_at(const Frame& frame, double time) {
  return std::clamp(time / frame.length - frame.index, 0.0, 1.0);
}

/// Between two placements, on a straight line.
Vec3 placed(const Affine& from, const Affine& to, double share, Vec3 point) {
  return lerp(from(point), to(point), share);
}

}  // namespace

bool fits(const Controls& controls, const Model& model, int vertices) {
  const Surfaces& surfaces = model.surfaces;
  if (count(controls.colliders) > surfaces.colliders()) return false;
  for (int collider = 0; collider < count(controls.colliders); ++collider) {
    const std::size_t points = controls.colliders[collider].points.size();
    if (points != 0 && points != surfaces.collider_points(collider).size()) return false;
  }
  const auto is_grasp = [&](const auto& grasp) {
    return grasp.first >= 0 && grasp.first < vertices &&
           (grasp.second.attachment.triangle < 0 ||
            (grasp.second.attachment.triangle >= surfaces.cloth_triangles &&
             grasp.second.attachment.triangle < count(surfaces.mesh.triangles)));
  };
  const auto is_leash = [&](const Leash& own) { return own.vertex >= 0 && own.vertex < vertices; };
  const auto is_vertex = [&](int vertex) { return vertex >= 0 && vertex < model.vertices(); };
  return std::ranges::all_of(controls.pins, is_vertex, [](const auto& pin) { return pin.first; }) &&
         std::ranges::all_of(controls.released, is_vertex) &&
         std::ranges::all_of(controls.grasps, is_grasp) &&
         std::ranges::all_of(controls.leashes, is_leash);
}

void Forcing::colliders_at(double time, std::vector<Vec3>& points) const {
  const Surfaces& surfaces = model.surfaces;
  const double share = share_at(frame, time);
  points.clear();
  for (int collider = 0; collider < surfaces.colliders(); ++collider) {
    if (collider >= count(controls.colliders)) {
      model.add_collider_points(collider, time, points);
      continue;
    }
    const Controls::Collider& from = before.colliders[collider];
    const Controls::Collider& to = controls.colliders[collider];
    if (!to.points.empty()) {
      std::ranges::transform(from.points, to.points, std::back_inserter(points),
                             [&](Vec3 start, Vec3 end) { return lerp(start, end, share); });
      continue;
    }
    const int first = count(points);
    model.add_collider_points(collider, time, points);
    if (from.placement == Affine() && to.placement == Affine()) continue;
    for (Vec3& point : std::span(points).subspan(first)) {
      point = placed(from.placement, to.placement, share, point);
    }
  }
  assert(count(points) == count(surfaces.mesh.positions) - surfaces.cloth_points);
}

void Forcing::colliders_at(double time, std::span<const RigidState> rigids,
                           std::vector<Vec3>& points) const {
  colliders_at(time, points);
  displace(model.surfaces, model.rigids, rigids, points);
}

void Forcing::holds_at(double time, double step, std::span<const Vec3> colliders,
                       std::span<const RigidState> rigids, std::vector<Hold>& holds) const {
  const int whole = model.vertices() - count(rips.copies);
  const double share = share_at(frame, time);
  const auto lag_at = [&](const Pin::Attachment& attachment) {
    const Surfaces& surfaces = model.surfaces;
    const int body = surfaces.body_of[surfaces.mesh.triangles[attachment.triangle][0]];
    const auto jaw = std::ranges::find(model.rigids, body - surfaces.cloths, &Rigid::collider);
    return jaw == model.rigids.end() ? Vec3{} : rigids[jaw - model.rigids.begin()].shift;
  };
  holds.clear();
  for (const Pin& pin : model.pins) {
    for (int i = 0; i < count(pin.vertices) && pin.holds(time, step); ++i) {
      const int original = rips.ancestor(pin.vertices[i], whole);
      if (std::ranges::binary_search(controls.released, original)) continue;
      Vec3 target;
      if (const auto moved = controls.pins.find(original); moved != controls.pins.end()) {
        target = lerp(before.pins.at(original), moved->second, share);
      } else {
        target = pin_target(model.surfaces, pin, i, time, colliders);
        target = pin.attachments.empty()
                     ? placed(before.placement, controls.placement, share, target)
                     : target + lag_at(pin.attachments[i]);
      }
      holds.push_back({pin.vertices[i], target, pin.stiffness_at(i)});
    }
  }
  for (const auto& [vertex, grasp] : controls.grasps) {
    const Vec3 target =
        grasp.attachment.triangle < 0
            ? lerp(before.grasps.at(vertex).target, grasp.target, share)
            : place_of(model.surfaces, grasp.attachment, colliders) + lag_at(grasp.attachment);
    holds.push_back({vertex, target, grasp.stiffness});
  }
  holds.insert(holds.end(), controls.holds.begin(), controls.holds.end());
}

void Forcing::leashes_at(double time, std::vector<Leash>& leashes) const {
  const double share = share_at(frame, time);
  leashes = controls.leashes;
  for (int i = 0; i < count(leashes); ++i) {
    leashes[i].place = lerp(before.leashes[i].place, leashes[i].place, share);
  }
}

bool Forcing::deforms(int body) const {
  const int collider = body - model.surfaces.cloths;
  assert(collider >= 0);
  return model.surfaces.bodies[body].deforms ||
         (collider < count(controls.colliders) && controls.colliders[collider].deforms);
}

}  // namespace muslin
