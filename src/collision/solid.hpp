#pragma once

#include <optional>
#include <vector>

#include "collision/collider_shape.hpp"
#include "geometry/bvh.hpp"
#include "geometry/triangle_tree.hpp"

namespace muslin {

/// A collider as it starts, in the form in which it meets other colliders: each is felt by the
/// probes of the other. Round primitives are exactly round, so they roll without bumps.
class Solid {
 public:
  /// A point, a ball, or a ring of a cylinder.
  struct Probe {
    /// From the centre to its lowest point over a plane with that normal.
    [[nodiscard]] Vec3 foot(Vec3 normal) const;

    Vec3 centre;
    double radius = 0;
    Vec3 axis;  ///< Of a ring; otherwise 0.
  };

  struct Height {
    double distance = 0;  ///< Negative inside, m.
    Vec3 normal;
  };

  /// The mesh has its normals outward. An open one is a sheet with two sides.
  Solid(const ColliderShape& shape, Mesh mesh);

  /// A part of a closed mesh, which is not felt by probes and has none.
  explicit Solid(Mesh patch);

  /// Of a point above the surface. Beyond `reach` it may give that, and no normal. A point that
  /// lies right on a sheet is on the side of `neighbour`.
  [[nodiscard]] Height height_of(Vec3 point, double reach, Vec3 neighbour) const;

  /// Visits the index of each probe, unless it lies in a ball for which is_clear(centre, radius).
  void for_each_probe(const auto& is_clear, const auto& visit) const {
    probe_tree_.search([&](const Box3& box) { return !is_clear(centre(box), diagonal(box) / 2); },
                       visit);
  }

  [[nodiscard]] const Probe& probe(int index) const { return probes_[index]; }

 private:
  [[nodiscard]] Height height_over_mesh(Vec3 point, double reach, Vec3 neighbour) const;

  ColliderShape shape_;
  std::optional<TriangleTree> triangles_;  // Unless it is a primitive.
  enum class Kind { closed, sheet, patch } kind_ = Kind::closed;
  double size_ = 0;  // Its diagonal, m.
  std::vector<Probe> probes_;
  Bvh probe_tree_;
};

}  // namespace muslin
