#include "scene/lift_bodies.hpp"

#include <fmt/format.h>

#include <map>

#include "base/units.hpp"
#include "geometry/bvh.hpp"
#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"
#include "model/solid_search.hpp"

namespace muslin {
namespace {

/// In gaps: enough for a few layers.
constexpr double highest_lift = 6;

/// Calls visit(point, triangle, the point's height over it) for all that lie within that reach of
/// each other along the unit vector `up`.
void for_each_above(std::span<const Vec3> points, const Mesh& mesh, Vec3 up, double reach,
                    const auto& visit) {
  std::vector<Box3> boxes;
  for (const Triangle& own : mesh.triangles) boxes.push_back(bounds(gather(mesh.positions, own)));
  const Bvh tree(boxes);
  for (int point = 0; point < count(points); ++point) {
    const std::array ends{points[point] + reach * up, points[point] - reach * up};
    tree.overlapping(bounds(ends), 0, [&](int triangle) {
      const auto hit = piercing(ends[0], ends[1], gather(mesh.positions, mesh.triangles[triangle]));
      if (hit) visit(point, mesh.triangles[triangle], (2 * hit->along - 1) * reach);
    });
  }
}

/// Cloth is under a body where it was given below its centre. `given` are those places.
double lift_of(const PreparedScene::Collider& body, const Surfaces& surfaces,
               std::span<const Vec3> given, Vec3 up) {
  const Mesh cloth{.positions = {surfaces.mesh.positions.begin(),
                                 surfaces.mesh.positions.begin() + surfaces.cloth_points},
                   .triangles = {surfaces.mesh.triangles.begin(),
                                 surfaces.mesh.triangles.begin() + surfaces.cloth_triangles}};
  const double reach = (highest_lift - 1) * surfaces.widest_gap();
  double lift = 0;
  const auto clear = [&](int vertex, double height) {
    if (dot(up, given[vertex] - body.rigid->centre) >= 0) return;
    lift = std::max(lift, surfaces.materials[vertex].gap - height);
  };
  for_each_above(
      body.welded.mesh.positions, cloth, up, reach,
      [&](int /*point*/, const Triangle& below, double height) { clear(below[0], height); });
  for_each_above(
      cloth.positions, body.welded.mesh, up, reach,
      [&](int vertex, const Triangle& /*above*/, double height) { clear(vertex, -height); });
  return lift;
}

void shift(PreparedScene::Collider& body, Vec3 way) {
  for (Vec3& position : body.positions) position += way;
  for (Vec3& position : body.welded.mesh.positions) position += way;
  body.positions_at = [positions = body.positions](double /*time*/) { return positions; };
  body.shape.placement.shift += way;
  body.rigid->centre += way;
}

}  // namespace

void lift_bodies(const Surfaces& surfaces, PreparedScene& scene) {
  if (scene.gravity == Vec3{}) return;
  const Vec3 up = -1 * normalized(scene.gravity);
  std::vector<Vec3> given;
  for (const PreparedScene::Cloth& cloth : scene.cloths) {
    given.insert(given.end(), cloth.start.positions.begin(), cloth.start.positions.end());
  }
  for (PreparedScene::Collider& body : scene.colliders) {
    if (!body.is_body()) continue;
    const double lift = lift_of(body, surfaces, given, up);
    if (lift > surfaces.widest_gap() / 10) shift(body, lift * up);
  }
}

void warn_of_overlaps(const Model& model, PreparedScene& scene) {
  const Surfaces& surfaces = model.surfaces;
  const auto points = std::span(surfaces.mesh.positions).subspan(surfaces.cloth_points);
  const std::vector<RigidState> start(model.rigids.size());
  std::vector<SolidTouch> touches;
  SolidSearch(surfaces, model.rigids).find({{points, points}, {0, 1}, {start, start}, 1}, touches);
  std::map<std::pair<int, int>, double> depths;
  for (const SolidTouch& touch : touches) {
    double& depth = depths[std::minmax(touch.colliders[0], touch.colliders[1])];
    depth = std::max(depth, -touch.gap);
  }
  for (const auto& [pair, depth] : depths) {
    if (depth <= highest_lift * surfaces.widest_gap()) continue;
    scene.warnings.push_back(fmt::format(
        "'{}' starts {} inside '{}', and is pushed out", scene.colliders[pair.second].source.name,
        format_quantity(depth, "mm", 2), scene.colliders[pair.first].source.name));
  }
}

}  // namespace muslin
