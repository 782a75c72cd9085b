#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "collision/collider_shape.hpp"
#include "geometry/topology.hpp"
#include "muslin/mesh.hpp"

namespace muslin {

/// A cloth or a collider.
struct Body {
  bool self_contact = true;
  ColliderShape shape;
  bool deforms = false;   ///< Of a collider, which can then close on cloth by itself.
  bool is_rigid = false;  ///< Of a collider that forces move.
  bool has_mass = false;  ///< Of a rigid body, which hard pins push like any other cloth.
};

/// How one point of a body meets others.
struct ContactMaterial {
  double gap = 0;        ///< That cloth keeps from other things, m; 0 for a collider.
  double stiffness = 0;  ///< Of one of its contacts, N/m; 0 for a collider.
  double friction = 0;
  /// Paint on cloth covers a collider's friction: that share of it is left, and so much is added.
  double bare_share = 1;
  double painted_friction = 0;
  double padding = 0;  ///< That it adds to the gap from other cloth, m.
};

inline double range_between(const ContactMaterial& a, const ContactMaterial& b) {
  return a.gap > 0 && b.gap > 0 ? (a.gap + b.gap) / 2 + a.padding + b.padding : a.gap + b.gap;
}

/// A collider sets it, where the cloth is not painted.
inline double friction_between(const ContactMaterial& a, const ContactMaterial& b) {
  if (a.gap > 0 && b.gap > 0) return std::sqrt(a.friction * b.friction);
  const ContactMaterial& cloth = a.gap > 0 ? a : b;
  return cloth.bare_share * (a.gap > 0 ? b : a).friction + cloth.painted_friction;
}

/// So stiff that a vertex's own weight closes 3% of the gap.
constexpr double contact_stiffness(double vertex_mass, double gap) {
  return 30 * vertex_mass * standard_gravity / gap;
}

/// Everything that can touch, as one mesh: the cloths' points and triangles, then the colliders'.
struct Surfaces {
  /// Colliders must come after every cloth, with their normals outward.
  void add(const Mesh& part, std::span<const ContactMaterial> by_point, const Body& body = {});
  void add(const Mesh& part, const ContactMaterial& material, const Body& body = {}) {
    add(part, std::vector(part.positions.size(), material), body);
  }

  [[nodiscard]] bool is_cloth(int point) const { return point < cloth_points; }
  [[nodiscard]] const Body& body_at(int point) const { return bodies[body_of[point]]; }
  [[nodiscard]] int colliders() const { return count(bodies) - cloths; }
  [[nodiscard]] std::span<const Vec3> collider_points(int collider) const;  ///< At the start.
  [[nodiscard]] std::span<const Triangle> collider_triangles(int collider) const;

  /// One collider's part of a list over the points of all colliders.
  template <typename Value>
  [[nodiscard]] std::span<Value> part_of(std::span<Value> values, int collider) const {
    const std::span<const Vec3> own = collider_points(collider);
    return values.subspan(own.data() - mesh.positions.data() - cloth_points, own.size());
  }

  [[nodiscard]] bool cloth_meets_cloth() const { return bodies[0].self_contact || cloths > 1; }
  [[nodiscard]] bool can_touch() const { return cloth_meets_cloth() || bodies.size() > 1; }
  [[nodiscard]] double widest_gap() const {
    double widest = 0;
    for (const ContactMaterial& own : std::span(materials).first(cloth_points)) {
      widest = std::max(widest, range_between(own, own));
    }
    return widest;
  }

  Mesh mesh;  ///< At the start. Pairs of cloth that are close here keep a smaller gap.
  std::vector<FirstUses> uses;
  std::vector<Body> bodies;
  std::vector<int> body_of;                ///< By point.
  std::vector<ContactMaterial> materials;  ///< By point.
  int cloths = 0;                          ///< The first of the bodies.
  int cloth_points = 0;
  int cloth_triangles = 0;
};

/// What the search for contacts leaves out at a point of cloth.
struct Exemption {
  bool held = false;            ///< It cannot give way.
  bool from_colliders = false;  ///< It is pinched, or has been and still crosses one.
  bool from_cloth = false;
};

/// Whether a pair is left out. The first side has that many of the points, and there is an
/// exemption for each point of cloth.
bool is_exempt(const Surfaces& surfaces, const std::array<int, 4>& points, int first_side,
               std::span<const Exemption> exemptions);

}  // namespace muslin
