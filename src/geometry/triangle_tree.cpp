#include "geometry/triangle_tree.hpp"

#include <utility>

#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

std::vector<Box3> boxes_of_triangles(const Mesh& mesh) {
  std::vector<Box3> boxes;
  boxes.reserve(mesh.triangles.size());
  for (const Triangle& own : mesh.triangles) boxes.push_back(bounds(gather(mesh.positions, own)));
  return boxes;
}

/// Whether a ray meets a box. Each component of its direction must be positive.
bool ray_meets(const Box3& box, Vec3 origin, Vec3 direction) {
  const auto times = [&](Vec3 corner) {
    const Vec3 way = corner - origin;
    return std::array{way.x / direction.x, way.y / direction.y, way.z / direction.z};
  };
  constexpr double slack = 1e-9;  // m. A flat box is entered and left at the same time.
  return std::max(std::ranges::max(times(box.low)), 0.0) <=
         std::ranges::min(times(box.high)) + slack;
}

}  // namespace

Foot foot_on(const std::vector<Vec3>& points, const std::vector<Triangle>& triangles, int triangle,
             Vec3 point) {
  const auto corners = gather(points, triangles[triangle]);
  const auto weights = nearest_on_triangle(point, corners);
  const Vec3 place = blend(corners, weights);
  return {triangle, weights, place, norm(point - place)};
}

TriangleTree::TriangleTree(Mesh mesh)
    : mesh_(std::move(mesh)), box_(bounds(mesh_.positions)), tree_(boxes_of_triangles(mesh_)) {}

std::optional<Foot> TriangleTree::nearest(Vec3 point, double radius,
                                          const std::function<bool(const Foot&)>& accept) const {
  std::optional<Foot> best;
  const auto consider = [&](int triangle) {
    const Foot foot = foot_on(mesh_.positions, mesh_.triangles, triangle, point);
    if (!(foot.distance < radius) || (accept && !accept(foot))) return;
    best = foot;
    radius = foot.distance;
  };
  if (mesh_.triangles.empty() || distance(box_, point) > radius) return best;
  consider(tree_.item_near(point));
  tree_.search([&](const Box3& box) { return distance(box, point) <= radius; }, consider);
  return best;
}

int TriangleTree::winding_number(Vec3 point) const {
  if (mesh_.triangles.empty() || distance(box_, point) > 0) return 0;
  // A ray with irrational slopes misses the edges of a regular mesh, where it would count twice.
  constexpr Vec3 direction{std::numbers::inv_pi, std::numbers::ln2 / 3, 1};
  const Vec3 outside = point + 2 * diagonal(box_) * direction;
  int winding = 0;
  tree_.search([&](const Box3& box) { return ray_meets(box, point, direction); },
               [&](int triangle) {
                 const auto corners = gather(mesh_.positions, mesh_.triangles[triangle]);
                 if (!piercing(point, outside, corners)) return;
                 winding += dot(area_vector(corners), direction) > 0 ? 1 : -1;
               });
  return winding;
}

}  // namespace muslin
