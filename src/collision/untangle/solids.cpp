#include "collision/untangle/solids.hpp"

#include <map>

#include "base/parallel.hpp"
#include "geometry/enclosure.hpp"

namespace muslin {
namespace {

Vec3 unit_normal(const Mesh& mesh, int triangle) {
  const Vec3 area = area_vector(gather(mesh.positions, mesh.triangles[triangle]));
  return norm(area) > 0 ? normalized(area) : area;
}

/// The fans that close a piece of a collider, or nothing if it is a sheet. A body's eyes and neck
/// are a few thousandths of its area; the mouth of a cup or of a short pipe is a tenth or more.
std::optional<std::vector<Triangle>> caps_of(const Enclosure& piece,
                                             const std::vector<Vec3>& points) {
  constexpr double widest_holes = 0.03;
  double area = 0;
  for (const Triangle& face : piece.faces) area += norm(area_vector(gather(points, face)));
  if (piece.open_area(points) > widest_holes * area) return std::nullopt;
  std::vector<Triangle> caps;
  for (const std::vector<int>& loop : piece.holes) {
    for (int i = 2; i < count(loop); ++i) caps.push_back({loop[0], loop[i], loop[i - 1]});
  }
  return caps;
}

/// The first index at which a key that never falls reaches a value, and the first beyond it.
std::array<int, 2> indices_of(const auto& items, int value, const auto& key) {
  return {static_cast<int>(std::ranges::lower_bound(items, value, {}, key) - items.begin()),
          static_cast<int>(std::ranges::upper_bound(items, value, {}, key) - items.begin())};
}

std::array<int, 2> triangles_of_body(const Surfaces& surfaces, int body) {
  return indices_of(surfaces.mesh.triangles, body,
                    [&](const Triangle& own) { return surfaces.body_of[own[0]]; });
}

}  // namespace

bool SolidSpace::Solid::holds(Vec3 point) const {
  if (!is_plane) return tree.winding_number(point) > 0;
  return dot(unit_normal(tree.mesh(), 0), point - tree.mesh().positions[0]) < 0;
}

SolidSpace::SolidSpace(const Surfaces& surfaces, Vec3 gravity)
    : surfaces_(surfaces), obstacles_(surfaces.cloths) {
  for (int i = 0; i < surfaces.colliders(); ++i) solids_.push_back(solid_of(i));
  for (int cloth = 0; cloth < surfaces.cloths; ++cloth) {
    for (int collider = 0; collider < count(solids_); ++collider) {
      if (is_container(solids_[collider], cloth, gravity)) {
        contained_.push_back({cloth, collider});
      } else {
        obstacles_[cloth].push_back(&solids_[collider]);
      }
    }
  }
}

SolidSpace::Solid SolidSpace::solid_of(int collider) const {
  const int body = surfaces_.cloths + collider;
  const int offset = indices_of(surfaces_.body_of, body, std::identity())[0];
  const auto [first, end] = triangles_of_body(surfaces_, body);
  const std::span<const Vec3> points = surfaces_.collider_points(collider);
  Mesh whole{.positions = {points.begin(), points.end()}};
  for (int triangle = first; triangle < end; ++triangle) {
    const auto [a, b, c] = surfaces_.mesh.triangles[triangle];
    whole.triangles.push_back({a - offset, b - offset, c - offset});
  }
  const std::vector<int> piece_of = pieces_of(whole);
  std::map<int, std::vector<int>> pieces;
  for (int i = 0; i < end - first; ++i) pieces[piece_of[whole.triangles[i][0]]].push_back(i);

  const bool is_plane = surfaces_.bodies[body].shape.is<Plane>();
  std::vector<int> kept;
  std::vector<Triangle> all_caps;
  for (const auto& [lowest, triangles] : pieces) {
    const auto caps = caps_of(Enclosure(picked(whole.triangles, triangles)), whole.positions);
    if (caps) all_caps.insert(all_caps.end(), caps->begin(), caps->end());
    if (caps || is_plane) kept.insert(kept.end(), triangles.begin(), triangles.end());
  }
  std::ranges::sort(kept);
  whole.triangles = picked(whole.triangles, kept);
  whole.triangles.insert(whole.triangles.end(), all_caps.begin(), all_caps.end());
  for (int& triangle : kept) triangle += first;
  return {TriangleTree(std::move(whole)), std::move(kept), is_plane};
}

// Cloth that is nearly all inside was put there on purpose, unless it follows the surface closely
// from within, as a garment does that is too tight, or a sheet that has sunk into a table.
bool SolidSpace::is_container(const Solid& solid, int cloth, Vec3 gravity) const {
  constexpr int most_samples = 200;
  constexpr double mostly = 0.7;
  const auto [first, end] = triangles_of_body(surfaces_, cloth);
  std::vector<int> inside;
  int samples = 0;
  Box3 box;
  const auto middle_of = [&](int triangle) {
    return centre(gather(surfaces_.mesh.positions, surfaces_.mesh.triangles[triangle]));
  };
  for (int triangle = first; triangle < end; triangle += 1 + (end - first) / most_samples) {
    ++samples;
    box = merged(box, box_around(middle_of(triangle)));
    if (solid.holds(middle_of(triangle))) inside.push_back(triangle);
  }
  if (count(inside) < 0.9 * samples) return false;

  const double gap = surfaces_.materials[surfaces_.mesh.triangles[first][0]].gap;
  double depth = 0;
  double alignment = 0;
  Vec3 way_out;
  for (const int triangle : inside) {
    const Vec3 place = middle_of(triangle);
    const auto own = exit({&solid}, {surfaces_.mesh.triangles[triangle]}, place);
    if (!own) return true;
    depth += norm(own->second.in(surfaces_.mesh.positions) - place) / count(inside);
    alignment += std::abs(dot(own->normal, unit_normal(surfaces_.mesh, triangle))) / count(inside);
    way_out += own->normal / count(inside);
  }
  if (depth < gap / 10) return false;  // It lies on the surface.
  const bool rests_on_its_floor = dot(way_out, gravity) > norm(gravity) / 2 && !solid.is_plane;
  const bool wraps_it = norm(way_out) < mostly;
  return rests_on_its_floor || alignment < mostly ||
         depth > (wraps_it ? diagonal(box) / 10 : 20 * gap);
}

std::optional<Separation> SolidSpace::exit(const std::vector<const Solid*>& solids,
                                           const Spot& spot, Vec3 place) const {
  const double gap = surfaces_.materials[spot.corners[0]].gap;
  std::optional<Separation> best;
  double radius = INFINITY;
  for (const Solid* solid : solids) {
    const auto way_out = [&](const Foot& foot) {
      const Vec3 normal = unit_normal(solid->tree.mesh(), foot.triangle);
      const Vec3 way = foot.place - place;
      return dot(way, normal) > gap / 100 ? normalized(way) : normal;
    };
    const auto foot = solid->tree.nearest(place, radius, [&](const Foot& own) {
      const Vec3 beyond = own.place + gap / 20 * way_out(own);
      return own.triangle < count(solid->sources) &&
             std::ranges::none_of(solids, [&](const Solid* other) { return other->holds(beyond); });
    });
    if (!foot) continue;
    radius = foot->distance;
    best = {spot,
            {surfaces_.mesh.triangles[solid->sources[foot->triangle]], foot->weights},
            way_out(*foot),
            gap};
  }
  return best;
}

std::vector<Separation> SolidSpace::exits(const std::vector<Spot>& spots,
                                          const std::vector<Vec3>& points, double share) const {
  std::vector<std::optional<Separation>> by_spot(solids_.empty() ? 0 : spots.size());
  parallel_for(count(by_spot), 256, [&](int i) {
    const int point = spots[i].corners[0];
    const Vec3 place = spots[i].in(points);
    if (holds(point, place)) {
      by_spot[i] = exit(obstacles_[surfaces_.body_of[point]], spots[i], place);
    }
  });
  std::vector<Separation> all;
  for (const std::optional<Separation>& own : by_spot) {
    if (own) all.emplace_back(*own).gap *= share;
  }
  return all;
}

bool SolidSpace::holds(int point, Vec3 place) const {
  return std::ranges::any_of(obstacles_[surfaces_.body_of[point]],
                             [&](const Solid* solid) { return solid->holds(place); });
}

std::optional<Separation> SolidSpace::exit_along(int point, Vec3 place, Vec3 axis,
                                                 double reach) const {
  const double gap = surfaces_.materials[point].gap;
  for (int step = 1; step * gap <= reach; ++step) {
    for (const Vec3 way : {axis, -1 * axis}) {
      if (holds(point, place + step * gap * way)) continue;
      std::optional<Separation> own = exit(obstacles_[surfaces_.body_of[point]], spot_at(point),
                                           place + (step - 1) * gap * way);
      if (own) own->normal = way;
      return own;
    }
  }
  return std::nullopt;
}

bool SolidSpace::is_solid(int triangle, int point) const {
  if (triangle < surfaces_.cloth_triangles) return false;
  const Solid& solid =
      solids_[surfaces_.body_of[surfaces_.mesh.triangles[triangle][0]] - surfaces_.cloths];
  return std::ranges::binary_search(solid.sources, triangle) &&
         std::ranges::count(obstacles_[surfaces_.body_of[point]], &solid) > 0;
}

}  // namespace muslin
