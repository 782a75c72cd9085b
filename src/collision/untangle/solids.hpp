#pragma once

#include <optional>
#include <vector>

#include "collision/untangle.hpp"
#include "collision/untangle/separation.hpp"
#include "geometry/triangle_tree.hpp"

namespace muslin {

/// The space that the colliders fill as they start: the union of their closed parts, which may
/// overlap, and of what lies behind planes. Open parts are sheets, and fill none.
class SolidSpace {
 public:
  /// Keeps a reference to the surfaces. Their cloth decides which colliders are containers.
  SolidSpace(const Surfaces& surfaces, Vec3 gravity);

  /// What takes each spot of cloth that is inside by the shortest way to where it has room, and
  /// `share` of its gap further.
  [[nodiscard]] std::vector<Separation> exits(const std::vector<Spot>& spots,
                                              const std::vector<Vec3>& points, double share) const;

  /// Whether a place is inside, for the cloth of a point.
  [[nodiscard]] bool holds(int point, Vec3 place) const;

  /// The nearer way out from there along a unit axis or against it, if one is within reach.
  [[nodiscard]] std::optional<Separation> exit_along(int point, Vec3 place, Vec3 axis,
                                                     double reach) const;

  /// Whether the cloth of a point belongs on the side that a triangle of the surfaces faces.
  [[nodiscard]] bool is_solid(int triangle, int point) const;

  [[nodiscard]] const std::vector<UntangleReport::Contained>& contained() const {
    return contained_;
  }

 private:
  struct Solid {
    [[nodiscard]] bool holds(Vec3 point) const;

    TriangleTree tree;         // Its closed parts, and then caps over their holes.
    std::vector<int> sources;  // The triangle of the surfaces for each that is no cap.
    bool is_plane = false;
  };

  [[nodiscard]] Solid solid_of(int collider) const;
  [[nodiscard]] bool is_container(const Solid& solid, int cloth, Vec3 gravity) const;
  [[nodiscard]] std::optional<Separation> exit(const std::vector<const Solid*>& solids,
                                               const Spot& spot, Vec3 place) const;

  const Surfaces& surfaces_;
  std::vector<Solid> solids_;                         // By collider.
  std::vector<std::vector<const Solid*>> obstacles_;  // By cloth: all but its containers.
  std::vector<UntangleReport::Contained> contained_;
};

}  // namespace muslin
