#include "collision/solid.hpp"

#include <algorithm>
#include <map>

#include "geometry/enclosure.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// Along a solid's diagonal. Two sharp edges that cross may sink in by half of that spacing.
constexpr int probes_across = 24;

/// m. A sheet is twice as thick, so that a probe which sinks in a little keeps its side.
constexpr double sheet_skin = 5e-4;

/// m. Probes round a solid's edges, so that of two flush boxes each feels the other's top.
constexpr double edge_radius = 5e-4;

int intervals_for(Vec3 from, Vec3 to, double spacing) {
  return static_cast<int>(std::ceil(norm(to - from) / spacing));
}

/// A ball that touches the faces around a point from within, as nearly as least squares can.
Solid::Probe ball_under(Vec3 point, std::span<const Vec3> normals, double radius) {
  Mat3 squares = scaling(1e-3);
  Vec3 sum;
  for (const Vec3 normal : normals) {
    squares = squares + outer(normal, normal);
    sum += normal;
  }
  constexpr double deepest = 4;  // Radii, under the tip of a spike.
  return {point - radius * at_most(inverse(squares) * sum, deepest), radius};
}

/// Balls of that radius under its vertices, along the edges at which it bends or ends, and under
/// wide faces.
std::vector<Solid::Probe> probes_on(const Mesh& mesh, double spacing, double radius) {
  std::vector<Solid::Probe> probes;
  std::vector<std::vector<Vec3>> by_vertex(mesh.positions.size());
  std::map<std::pair<int, int>, std::vector<Vec3>> by_edge;
  for (const Triangle& triangle : mesh.triangles) {
    const auto corners = gather(mesh.positions, triangle);
    const Vec3 normal = normalized(area_vector(corners));
    for (int i = 0; i < 3; ++i) {
      by_vertex[triangle[i]].push_back(normal);
      by_edge[std::minmax(triangle[i], triangle[next(i)])].push_back(normal);
    }
    if (norm(area_vector(corners)) < square(3 * spacing)) continue;
    probes.push_back(ball_under((corners[0] + corners[1] + corners[2]) / 3, {&normal, 1}, radius));
  }
  for (int vertex = 0; vertex < count(by_vertex); ++vertex) {
    probes.push_back(ball_under(mesh.positions[vertex], by_vertex[vertex], radius));
  }
  constexpr double flat = 0.999;  // The cosine of 2.6 degrees.
  for (const auto& [ends, sides] : by_edge) {
    if (sides.size() == 2 && dot(sides[0], sides[1]) > flat) continue;
    const Vec3 from = mesh.positions[ends.first];
    const Vec3 to = mesh.positions[ends.second];
    const int intervals = intervals_for(from, to, spacing);
    for (int i = 1; i < intervals; ++i) {
      probes.push_back(ball_under(lerp(from, to, 1.0 * i / intervals), sides, radius));
    }
  }
  return probes;
}

/// Balls along a segment, or rings around it.
void add_row(Vec3 from, Vec3 to, Solid::Probe probe, double spacing,
             std::vector<Solid::Probe>& probes) {
  const int intervals = intervals_for(from, to, spacing);
  for (int i = 0; i <= intervals; ++i) {
    probe.centre = lerp(from, to, 1.0 * i / std::max(intervals, 1));
    probes.push_back(probe);
  }
}

std::vector<Solid::Probe> probes_of(const ColliderShape& shape, const Mesh& mesh, double spacing,
                                    double rounding) {
  const Affine& place = shape.placement;
  std::vector<Solid::Probe> probes;
  if (shape.is<Sphere>()) {
    const auto& ball = std::get<Sphere>(*shape.primitive);
    probes.push_back({place(ball.center), ball.radius});
  } else if (shape.is<Capsule>()) {
    const auto& [from, to, radius] = std::get<Capsule>(*shape.primitive);
    add_row(place(from), place(to), {.radius = radius}, spacing, probes);
  } else if (shape.is<Cylinder>()) {
    const auto& [from, to, radius] = std::get<Cylinder>(*shape.primitive);
    probes = probes_on(mesh, INFINITY, rounding);
    add_row(place(from), place(to), {{}, radius, place.linear * normalized(to - from)}, spacing,
            probes);
  } else if (!shape.is<Plane>()) {
    probes = probes_on(mesh, spacing, rounding);
  }
  return probes;
}

}  // namespace

Vec3 Solid::Probe::foot(Vec3 normal) const {
  const Vec3 across = reject(normal, axis);
  constexpr double level = 1e-3;  // rad. A ring that lies flat has no lowest point.
  return norm(across) > level ? -radius * normalized(across) : Vec3{};
}

Solid::Solid(const ColliderShape& shape, Mesh mesh)
    : shape_(shape), size_(diagonal(bounds(mesh.positions))) {
  if (!shape.primitive && !Enclosure(mesh.triangles).holes.empty()) kind_ = Kind::sheet;
  const Box3 box = bounds(mesh.positions);
  const Vec3 sides = box.high - box.low;
  const double rounding =
      kind_ == Kind::sheet ? 0 : std::min({edge_radius, sides.x / 2, sides.y / 2, sides.z / 2});
  probes_ = probes_of(shape, mesh, size_ / probes_across, rounding);
  std::vector<Box3> boxes;
  for (const Probe& own : probes_) boxes.push_back(box_around(own.centre, own.radius));
  if (!boxes.empty()) probe_tree_ = Bvh(boxes);
  if (!shape.primitive) triangles_.emplace(std::move(mesh));
}

Solid::Solid(Mesh patch) : triangles_(std::move(patch)), kind_(Kind::patch) {}

Solid::Height Solid::height_of(Vec3 point, double reach, Vec3 neighbour) const {
  if (triangles_) return height_over_mesh(point, reach, neighbour);
  const Vec3 local = from_frame(shape_.placement.linear, point - shape_.placement.shift);
  const double distance = signed_distance(*shape_.primitive, local);
  if (distance > reach) return {distance};
  constexpr double step = 1e-7;  // m
  const auto rise = [&](Vec3 way) {
    return signed_distance(*shape_.primitive, local + way) -
           signed_distance(*shape_.primitive, local - way);
  };
  const Vec3 slope{rise({step, 0, 0}), rise({0, step, 0}), rise({0, 0, step})};
  return {distance, norm(slope) > 0 ? shape_.placement.linear * normalized(slope) : Vec3{0, 1, 0}};
}

Solid::Height Solid::height_over_mesh(Vec3 point, double reach, Vec3 neighbour) const {
  const bool is_inside = kind_ == Kind::closed && triangles_->winding_number(point) > 0;
  const std::optional<Foot> foot =
      triangles_->nearest(point, is_inside ? size_ : reach + sheet_skin);
  if (!foot) return {reach};
  const Mesh& mesh = triangles_->mesh();
  Vec3 front = normalized(area_vector(gather(mesh.positions, mesh.triangles[foot->triangle])));
  if (kind_ == Kind::sheet && dot(front, neighbour - point) < 0) front = -1 * front;
  const Vec3 away = point - foot->place;
  const double side = is_inside || (kind_ == Kind::patch && dot(away, front) < 0) ? -1 : 1;
  constexpr double rounding = 1e-7;  // m
  return {side * foot->distance - (kind_ == Kind::sheet ? sheet_skin : 0),
          foot->distance > rounding ? side * normalized(away) : front};
}

}  // namespace muslin
