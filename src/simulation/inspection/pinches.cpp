#include "simulation/inspection/pinches.hpp"

#include <algorithm>
#include <optional>

#include "base/parallel.hpp"
#include "geometry/distance.hpp"
#include "geometry/triangle.hpp"
#include "geometry/vertex_normals.hpp"

namespace muslin {
namespace {

/// Each point of a collider moves along the area-weighted mean of its triangles' normals.
std::vector<Vec3> grown_points(std::span<const Triangle> triangles, std::vector<Vec3> points) {
  const std::vector<Vec3> normals = vertex_normals(points, triangles);
  for (int point = 0; point < count(points); ++point) {
    points[point] += Pinches::growth * normals[point];
  }
  return points;
}

/// The ends of the line along which two triangles cross, if they do. Edges that meet the other
/// triangle at a shared corner do not count.
std::optional<std::array<Vec3, 2>> crossing_line(const std::vector<Vec3>& points,
                                                 const Triangle& first, const Triangle& second) {
  std::optional<std::array<Vec3, 2>> line;
  const auto pierce = [&](const Triangle& with_edges, const Triangle& face) {
    for (int i = 0; i < 3; ++i) {
      const std::array ends{with_edges[next(i)], with_edges[previous(i)]};
      if (std::ranges::find_first_of(ends, face) != ends.end()) continue;
      if (const auto hit = piercing(points[ends[0]], points[ends[1]], gather(points, face))) {
        const Vec3 place = lerp(points[ends[0]], points[ends[1]], hit->along);
        line = {line ? line->front() : place, place};
      }
    }
  };
  pierce(first, second);
  pierce(second, first);
  return line;
}

/// Whether the test holds for an item whose box meets that one.
bool any_overlapping(const Bvh& tree, const Box3& box, const auto& test) {
  bool found = false;
  tree.search([&](const Box3& own) { return !found && overlap(own, box); },
              [&](int item) { found = test(item); });
  return found;
}

}  // namespace

Pinches::Pinches(const Surfaces& surfaces, const std::vector<int>& pieces,
                 const std::vector<Vec3>& points, std::span<const Vec3> places)
    : surfaces_(surfaces), pieces_(pieces), points_(points) {
  if (places.empty()) return;
  std::vector<Box3> boxes;
  for (const Vec3 place : places) boxes.push_back(box_around(place, reach + growth));
  const Bvh surroundings(boxes);

  const auto triangles = std::span(surfaces.mesh.triangles).subspan(surfaces.cloth_triangles);
  const std::vector<Vec3> grown = grown_points(triangles, points);
  boxes.clear();
  for (const Triangle& triangle : triangles) {
    const Box3 box = bounds(gather(grown, triangle));
    if (!any_overlapping(surroundings, box, [](int /*place*/) { return true; })) continue;
    near_.push_back(triangle);
    boxes.push_back(box);
  }
  near_tree_ = Bvh(boxes);
  find_creases(grown, boxes);
}

void Pinches::find_creases(const std::vector<Vec3>& grown, std::span<const Box3> boxes) {
  std::vector<std::vector<Segment>> lines(near_.size());
  parallel_for(count(near_), 128, [&](int first) {
    near_tree_.overlapping(boxes[first], first + 1, [&](int second) {
      if (const auto line = crossing_line(grown, near_[first], near_[second])) {
        lines[first].push_back(*line);
      }
    });
  });
  std::vector<Box3> crease_boxes;
  for (const std::vector<Segment>& some : lines) {
    for (const Segment& line : some) {
      creases_.push_back(line);
      crease_boxes.push_back(bounds(line));
    }
  }
  crease_tree_ = Bvh(crease_boxes);
}

bool Pinches::hold(Vec3 place, int triangle) const {
  return is_near_crease(place) || is_pressed(place, triangle);
}

bool Pinches::is_near_crease(Vec3 place) const {
  return any_overlapping(crease_tree_, box_around(place, reach), [&](int crease) {
    const auto [from, to] = creases_[crease];
    return norm(lerp(from, to, nearest_on_segments(place, place, from, to)[1]) - place) <= reach;
  });
}

/// A plate on a floor crosses it only along its rim, but leaves no room anywhere beneath it. There
/// the nearest other solid faces the crossed one, and the two overlap once they are grown.
bool Pinches::is_pressed(Vec3 place, int triangle) const {
  const Triangle& crossed = surfaces_.mesh.triangles[triangle];
  const Vec3 outward = area_vector(gather(points_, crossed));
  double least = reach;
  bool pressed = false;
  near_tree_.overlapping(box_around(place, reach + growth), 0, [&](int other) {
    if (pieces_[near_[other][0]] == pieces_[crossed[0]]) return;
    const auto corners = gather(points_, near_[other]);
    const Vec3 offset = place - blend(corners, nearest_on_triangle(place, corners));
    if (norm(offset) >= least) return;
    least = norm(offset);
    const Vec3 normal = area_vector(corners);
    pressed = dot(normal, outward) < 0 && (least < 2 * growth || dot(normal, offset) < 0);
  });
  return pressed;
}

}  // namespace muslin
