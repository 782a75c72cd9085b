#include "collision/collider_shape.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/enclosure.hpp"
#include "geometry/shapes.hpp"

namespace muslin {
namespace {

PolyMesh surface(const Plane& plane, const Box3& cloth) {
  const Vec3 normal = normalized(plane.normal);
  const double side = 2000 + 100 * diagonal(cloth);
  // Off centre, so that the square's diagonal does not lie under the cloth.
  const auto [u, v] = perpendiculars(normal);
  const Vec3 foot = plane.point + reject(centre(cloth) - plane.point, normal);
  return rectangle_sheet({side, side}, {1, 1}, {foot + side / 8 * (u + 0.3 * v), normal});
}

PolyMesh surface(const Sphere& a, const Box3& /*cloth*/) {
  return capsule_solid(a.center, a.center, a.radius);
}
PolyMesh surface(const Box& a, const Box3& /*cloth*/) { return box_solid(a.center, a.size); }
PolyMesh surface(const Cylinder& a, const Box3& /*cloth*/) {
  return cylinder_solid(a.from, a.to, a.radius);
}
PolyMesh surface(const Capsule& a, const Box3& /*cloth*/) {
  return capsule_solid(a.from, a.to, a.radius);
}

/// To the intersection of perpendicular slabs, from how far the point lies beyond each.
double beyond_slabs(double a, double b, double c) {
  return norm({std::max(a, 0.0), std::max(b, 0.0), std::max(c, 0.0)}) +
         std::min(std::max({a, b, c}), 0.0);
}

double distance_to(const Plane& a, Vec3 point) {
  return dot(normalized(a.normal), point - a.point);
}
double distance_to(const Sphere& a, Vec3 point) { return norm(point - a.center) - a.radius; }

double distance_to(const Box& a, Vec3 point) {
  const auto beyond = [&](int axis) {
    return std::abs(component(point - a.center, axis)) - component(a.size, axis) / 2;
  };
  return beyond_slabs(beyond(0), beyond(1), beyond(2));
}

double distance_to(const Cylinder& a, Vec3 point) {
  const Vec3 axis = normalized(a.to - a.from);
  const Vec3 offset = point - lerp(a.from, a.to, 0.5);
  return beyond_slabs(norm(reject(offset, axis)) - a.radius,
                      std::abs(dot(offset, axis)) - norm(a.to - a.from) / 2, -INFINITY);
}

double distance_to(const Capsule& a, Vec3 point) {
  const Vec3 axis = a.to - a.from;
  const double along = std::clamp(dot(point - a.from, axis) / dot(axis, axis), 0.0, 1.0);
  return norm(point - lerp(a.from, a.to, along)) - a.radius;
}

/// The solid angle of the surface over a full one, by the formula of Van Oosterom and Strackee
/// (1983). It is 1 inside, and more where a body passes through itself.
double winding_number(const Mesh& mesh, Vec3 point) {
  double angle = 0;
  for (const auto [i, j, k] : mesh.triangles) {
    const Vec3 a = mesh.positions[i] - point;
    const Vec3 b = mesh.positions[j] - point;
    const Vec3 c = mesh.positions[k] - point;
    angle += 2 * std::atan2(dot(a, cross(b, c)), norm(a) * norm(b) * norm(c) + dot(a, b) * norm(c) +
                                                     dot(b, c) * norm(a) + dot(c, a) * norm(b));
  }
  return angle / (4 * pi);
}

}  // namespace

PolyMesh surface_of(const Primitive& primitive, const Box3& cloth) {
  return std::visit([&](const auto& own) { return surface(own, cloth); }, primitive);
}

double signed_distance(const Primitive& primitive, Vec3 point) {
  return std::visit([&](const auto& own) { return distance_to(own, point); }, primitive);
}

bool is_inside(const ColliderShape& shape, const Mesh& surface, Vec3 point) {
  if (shape.primitive) {
    const auto& [turn, shift] = shape.placement;
    return signed_distance(*shape.primitive, from_frame(turn, point - shift)) < 0;
  }
  return winding_number(surface, point) > 0.5 && Enclosure(surface.triangles).holes.empty();
}

}  // namespace muslin
