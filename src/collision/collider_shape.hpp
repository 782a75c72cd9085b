#pragma once

#include <optional>
#include <variant>

#include "geometry/box.hpp"
#include "geometry/motion.hpp"
#include "geometry/poly_mesh.hpp"
#include "muslin/solids.hpp"

namespace muslin {

/// A solid that has a formula. To add one, give it a surface and a distance in collider_shape.cpp.
using Primitive = std::variant<Plane, Sphere, Box, Cylinder, Capsule>;

/// A polyhedron with its normals outward. For a plane it is a square around the cloth's bounds, far
/// wider than cloth will travel.
PolyMesh surface_of(const Primitive& primitive, const Box3& cloth);

/// Negative inside, m.
double signed_distance(const Primitive& primitive, Vec3 point);

/// What a collider is, beyond its triangles.
struct ColliderShape {
  template <typename... Kinds>
  [[nodiscard]] bool is() const {
    return primitive && (std::holds_alternative<Kinds>(*primitive) || ...);
  }

  /// The realtime solver may meet these by their formulas, so a program cannot deform them.
  [[nodiscard]] bool is_analytic() const { return is<Plane, Sphere, Capsule>(); }

  std::optional<Primitive> primitive;  ///< None for a mesh, or for anything that deforms.
  Affine placement;                    ///< The rigid motion that takes the primitive to its start.
};

/// Whether a point is inside a collider as it starts, given its surface with the normals outward.
/// An open mesh has no inside.
bool is_inside(const ColliderShape& shape, const Mesh& surface, Vec3 point);

}  // namespace muslin
