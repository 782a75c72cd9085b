#include "collision/untangle/sheets.hpp"

#include <deque>
#include <unordered_set>

namespace muslin {
namespace {

/// In gaps: 5 cm for thin cloth, which is more than the ease between the layers of an outfit.
constexpr double layer_reach = 50;

Mesh part_of(const Mesh& mesh, const auto& has_triangle) {
  Mesh part{.positions = mesh.positions};
  for (int triangle = 0; triangle < count(mesh.triangles); ++triangle) {
    if (has_triangle(triangle)) part.triangles.push_back(mesh.triangles[triangle]);
  }
  return part;
}

}  // namespace

Sheets::Sheets(const Surfaces& surfaces)
    : surfaces_(surfaces),
      reach_(layer_reach * surfaces.widest_gap()),
      around_(muslin::triangles_at(surfaces.mesh)),
      sheet_of_(surfaces.mesh.triangles.size(), -1),
      fronts_(surfaces.mesh.triangles.size(), 1),
      point_areas_(surfaces.mesh.positions.size()) {
  for (int triangle = 0; triangle < count(sheet_of_); ++triangle) {
    if (sheet_of_[triangle] < 0) add_sheet(triangle);
  }
  face_outward();
}

void Sheets::add_sheet(int first) {
  const Mesh& mesh = surfaces_.mesh;
  sheet_of_[first] = count(areas_);
  double& area = areas_.emplace_back();
  std::vector<int> sharing;
  for (std::vector pending{first}; !pending.empty();) {
    const int triangle = pending.back();
    pending.pop_back();
    const Triangle& own = mesh.triangles[triangle];
    const double own_area = norm(area_vector(gather(mesh.positions, own)));
    area += own_area;
    for (int i = 0; i < 3; ++i) {
      point_areas_[own[i]] += own_area / 3;
      sharing.clear();
      std::ranges::copy_if(around_[own[i]], std::back_inserter(sharing), [&](int other) {
        return other != triangle && std::ranges::count(mesh.triangles[other], own[next(i)]) > 0;
      });
      if (sharing.size() != 1 || sheet_of_[sharing[0]] >= 0) continue;
      const Triangle& other = mesh.triangles[sharing[0]];
      const int start = static_cast<int>(std::ranges::find(other, own[i]) - other.begin());
      sheet_of_[sharing[0]] = sheet_of_[first];
      fronts_[sharing[0]] = (other[next(start)] == own[next(i)] ? -1 : 1) * fronts_[triangle];
      pending.push_back(sharing[0]);
    }
  }
}

// The largest sheet of cloth faces the way that it bulges, and the others as it does. But where a
// collider is near, outward is away from that. A flat sheet by itself keeps its winding.
void Sheets::face_outward() {
  const Mesh& mesh = surfaces_.mesh;
  const int cloth = surfaces_.cloth_triangles;
  const int largest = std::ranges::max(std::span(sheet_of_).first(cloth), {},
                                       [&](int sheet) { return areas_[sheet]; });
  Mesh reference = part_of(mesh, [&](int triangle) { return sheet_of_[triangle] == largest; });
  orient_outward(reference);
  const TriangleTree main_sheet(std::move(reference));
  const TriangleTree colliders(part_of(mesh, [&](int triangle) { return triangle >= cloth; }));

  for (const TriangleTree* tree : {&main_sheet, &colliders}) {
    std::vector<double> votes(areas_.size());
    std::vector<double> voters(areas_.size());
    for (int triangle = 0; triangle < cloth; ++triangle) {
      const int sheet = sheet_of_[triangle];
      const auto corners = gather(mesh.positions, mesh.triangles[triangle]);
      constexpr int stride = 16;  // Samples do, once a sheet has some.
      if (triangle % stride != 0 && voters[sheet] > stride) continue;
      const auto foot = tree->nearest(centre(corners), 2 * reach_);
      if (!foot) continue;
      const Mesh& other = tree->mesh();
      const Vec3 outward = area_vector(gather(other.positions, other.triangles[foot->triangle]));
      if (!std::isnormal(norm(outward))) continue;
      votes[sheet] += dot(normal(mesh.positions, triangle), normalized(outward));
      ++voters[sheet];
    }
    constexpr double majority = 0.3;
    for (int triangle = 0; triangle < cloth; ++triangle) {
      const int sheet = sheet_of_[triangle];
      if (votes[sheet] < -majority * voters[sheet]) fronts_[triangle] *= -1;
    }
  }
}

Vec3 Sheets::normal(const std::vector<Vec3>& points, int triangle) const {
  const Vec3 area = area_vector(gather(points, surfaces_.mesh.triangles[triangle]));
  return norm(area) > 0 ? fronts_[triangle] * normalized(area) : area;
}

/// Walks over a sheet toward a point. It ends at the local minimum of the distance, so within one
/// folded sheet it finds the opposite layer, and not the point itself.
/// Walks over a sheet toward a vertex. The walk keeps off the vertex's own triangles, since on a
/// turned hem they lie next to the layer that is sought.
Foot Sheets::descend(const std::vector<Vec3>& points, int triangle, int vertex) const {
  const Vec3 point = points[vertex];
  const std::vector<Triangle>& triangles = surfaces_.mesh.triangles;
  Foot best = foot_on(points, triangles, triangle, point);
  for (int last = -1; last != best.triangle && std::ranges::min(best.weights) <= 0;) {
    last = best.triangle;
    for (const int corner : triangles[last]) {
      for (const int other : around_[corner]) {
        if (sheet_of_[other] != sheet_of_[last] ||
            std::ranges::count(triangles[other], vertex) > 0) {
          continue;
        }
        const Foot foot = foot_on(points, triangles, other, point);
        if (foot.distance < best.distance) best = foot;
      }
    }
  }
  return best;
}

std::optional<Sheets::Overlap> Sheets::overlap(const std::vector<Vec3>& points, int point,
                                               int own_triangle, const Foot& foot) const {
  const Triangle& corners = surfaces_.mesh.triangles[foot.triangle];
  const Vec3 front = normal(points, foot.triangle);
  const double height = dot(front, points[point] - foot.place);
  constexpr double steep = 0.8;    // The cosine of the angle between the offset and the normal.
  constexpr double beside = 1e-3;  // Of the reach.
  if (std::ranges::count(corners, point) > 0 || foot.distance > reach_ ||
      std::abs(height) < steep * foot.distance - beside * reach_) {
    return std::nullopt;
  }
  return Overlap{
      point, {corners, foot.weights}, front, height, dot(front, normal(points, own_triangle))};
}

/// Whether the overlaps at the ends of an edge are with the same layer of the other sheet. The
/// height cannot change faster than the distance, nor change its sign unless the edge meets that.
bool Sheets::continues(const std::vector<Vec3>& points, const Overlap& from,
                       const Overlap& to) const {
  const Vec3 edge = points[to.point] - points[from.point];
  if (std::abs(to.height - from.height) > 1.1 * norm(edge)) return false;
  const double touching = reach_ / layer_reach / 100;
  if (from.height * to.height > 0) return true;
  if (std::min(std::abs(from.height), std::abs(to.height)) < touching) return true;
  return crossing_edges_.contains(std::minmax(from.point, to.point));
}

void Sheets::note_crossings(const std::vector<Meeting>& crossings) {
  crossing_edges_.clear();
  for (const Meeting& crossing : crossings) {
    for (const Spot& spot : crossing.spots) {
      const auto [a, b, c] = spot.corners;
      if (b == c) crossing_edges_.insert(std::minmax(a, b));
    }
  }
}

void Sheets::spread(const std::vector<Vec3>& points, int triangle, int other,
                    const std::function<bool(const Overlap&)>& admit) const {
  struct Step {
    int triangle = 0;
    int other = 0;
    std::optional<Overlap> from;
  };
  std::unordered_set<int> admitted;
  for (std::deque<Step> steps{{triangle, other}}; !steps.empty(); steps.pop_front()) {
    const Step& step = steps.front();
    const Triangle& corners = surfaces_.mesh.triangles[step.triangle];
    for (int i = 0; i < 3; ++i) {
      if (admitted.contains(corners[i])) continue;
      const Foot foot = descend(points, step.other, corners[i]);
      const auto own = overlap(points, corners[i], step.triangle, foot);
      if (!own || (step.from && !continues(points, *step.from, *own)) || !admit(*own)) continue;
      admitted.insert(corners[i]);
      for (const int onward : around_[corners[i]]) {
        if (sheet_of_[onward] == sheet_of_[triangle]) steps.push_back({onward, foot.triangle, own});
      }
      if (!step.from) break;
    }
  }
}

}  // namespace muslin
