#include "collision/untangle/sides.hpp"

#include <set>

#include "base/parallel.hpp"

namespace muslin {
namespace {

/// Sheets lie along each other if their normals are within 60 degrees.
constexpr double parallel_cosine = 0.5;

int sign_of(double value) { return value < 0 ? -1 : 1; }

/// How far the deepest vertex of a patch must move to reach that side. If none must, then that
/// would not undo the crossing, and no distance is enough.
double depth_from(const std::vector<Sheets::Overlap>& patch, int side) {
  double depth = 0;
  for (const Sheets::Overlap& own : patch) depth = std::max(depth, -side * own.height);
  return depth > 0 ? depth : INFINITY;
}

}  // namespace

int SideChooser::layer_at(int point) const { return in_.layers[in_.surfaces.body_of[point]]; }

void SideChooser::require(const Spot& first, const Spot& second, Vec3 normal) {
  const Separation own{first, second, normal, in_.share * in_.clearance.range(first, second)};
  if (own.shortfall(in_.points) > own.gap / 2) remedies_.add(own);
}

int SideChooser::known_side(const Meeting& meeting, int own) const {
  const int other_sheet = in_.sheets.sheet_of(meeting.triangles[1 - own]);
  for (const int point : in_.surfaces.mesh.triangles[meeting.triangles[own]]) {
    const auto found = sides_.find({point, other_sheet});
    if (found != sides_.end() && found->second != 0) return found->second;
  }
  return 0;
}

/// For each of the two sheets, its side of the other.
std::array<int, 2> SideChooser::choose(const Meeting& meeting,
                                       const std::array<Patch, 2>& patches) const {
  const Sheets& sheets = in_.sheets;
  const double gap = in_.clearance.range(meeting.spots[0], meeting.spots[1]);
  double agreement = dot(sheets.normal(in_.points, meeting.triangles[0]),
                         sheets.normal(in_.points, meeting.triangles[1]));
  double voters = 1;
  double area = 0;
  std::array<double, 2> volumes{};  // Between the sheets; positive on the other's front.
  for (int own = 0; own < 2; ++own) {
    for (const Sheets::Overlap& overlap : patches[own]) {
      const double nearness = square(gap / (gap + std::abs(overlap.height)));
      agreement += nearness * overlap.agreement;
      voters += nearness;
      area += sheets.area_at(overlap.point);
      volumes[own] += sheets.area_at(overlap.point) * overlap.height;
    }
  }
  const std::array<int, 2> nearer{sign_of(volumes[0]), sign_of(volumes[1])};
  if (std::abs(agreement) < parallel_cosine * voters) {
    // One sheet pokes through the other, and only has to be drawn back.
    const bool first = depth_from(patches[0], nearer[0]) <= depth_from(patches[1], nearer[1]);
    return first ? std::array{nearer[0], 0} : std::array{0, nearer[1]};
  }

  const int facing = sign_of(agreement);
  const int first = meeting.spots[0].corners[0];
  const int second = meeting.spots[1].corners[0];
  const bool both_cloth = in_.surfaces.is_cloth(second);
  if (both_cloth && facing > 0 && layer_at(first) != layer_at(second)) {
    const int side = sign_of(layer_at(first) - layer_at(second));
    return {side, -side};
  }
  // Of sheets that coincide the smaller goes outside, as a pocket does; of equals, the first.
  const bool first_outside =
      !both_cloth || sheets.area_of(sheets.sheet_of(meeting.triangles[0])) <
                         1.01 * sheets.area_of(sheets.sheet_of(meeting.triangles[1]));
  const double bias = (first_outside ? 1 : -facing) * (area + square(gap)) * gap / 4;
  const int side = sign_of(volumes[0] - facing * volumes[1] + bias);
  return {side, -facing * side};
}

void SideChooser::decide(const Meeting& meeting) {
  std::array<Patch, 2> patches;
  std::set<Key> taken;  // Within one sheet, the two patches could otherwise be the same.
  const std::array others{in_.sheets.sheet_of(meeting.triangles[1]),
                          in_.sheets.sheet_of(meeting.triangles[0])};
  for (int own = 0; own < 2; ++own) {
    const auto admit = [&](const Sheets::Overlap& overlap) {
      const Key key{overlap.point, others[own]};
      if (sides_.contains(key) || !taken.insert(key).second) return false;
      patches[own].push_back(overlap);
      return true;
    };
    in_.sheets.spread(in_.points, meeting.triangles[own], meeting.triangles[1 - own], admit);
  }
  const std::array<int, 2> sides = choose(meeting, patches);
  for (int own = 0; own < 2; ++own) {
    for (const Sheets::Overlap& overlap : patches[own]) {
      sides_[{overlap.point, others[own]}] = sides[own];
      if (sides[own] == 0) continue;
      require(spot_at(overlap.point), overlap.foot, sides[own] * overlap.normal);
    }
    for (const int point : in_.surfaces.mesh.triangles[meeting.triangles[own]]) {
      if (sides[own] != 0) sides_[{point, others[own]}] = sides[own];
    }
  }
}

void SideChooser::part_sheets(const Meeting& meeting) {
  if (known_side(meeting, 0) == 0 && known_side(meeting, 1) == 0) decide(meeting);
  const int own = known_side(meeting, 0) != 0 ? 0 : 1;
  require(meeting.spots[own], meeting.spots[1 - own],
          known_side(meeting, own) * in_.sheets.normal(in_.points, meeting.triangles[1 - own]));
}

void SideChooser::cover_solid(const Meeting& meeting, bool insists) {
  const int cloth = meeting.triangles[0];
  const int solid = meeting.triangles[1];
  const Vec3 outward = in_.sheets.normal(in_.points, solid);
  const double agreement = dot(outward, in_.sheets.normal(in_.points, cloth));
  const bool lies_along = std::abs(agreement) >= parallel_cosine;
  if (lies_along || insists) require(meeting.spots[0], meeting.spots[1], outward);
  if (!lies_along) return;
  const int side = -sign_of(agreement);
  in_.sheets.spread(in_.points, solid, cloth, [&](const Sheets::Overlap& overlap) {
    if (overlap.foot.corners != in_.surfaces.mesh.triangles[cloth] ||
        std::ranges::min(overlap.foot.weights) <= 0 || side * overlap.height > 0 ||
        side * overlap.agreement > 0 ||
        !sides_.try_emplace({overlap.point, in_.sheets.sheet_of(cloth)}, side).second) {
      return false;
    }
    require(spot_at(overlap.point), overlap.foot, side * overlap.normal);
    return true;
  });
}

void SideChooser::order_layers() {
  const Surfaces& surfaces = in_.surfaces;
  for (const int layer : std::set(in_.layers.begin(), in_.layers.end())) {
    std::vector<int> triangles;
    for (int triangle = 0; triangle < surfaces.cloth_triangles; ++triangle) {
      if (layer_at(surfaces.mesh.triangles[triangle][0]) == layer) triangles.push_back(triangle);
    }
    const TriangleTree tree(
        {.positions = in_.points, .triangles = picked(surfaces.mesh.triangles, triangles)});
    std::vector<std::optional<Sheets::Overlap>> overlaps(surfaces.cloth_points);
    parallel_for(count(overlaps), 256, [&](int point) {
      if (layer_at(point) == layer) return;
      std::optional<Foot> foot = tree.nearest(in_.points[point], in_.sheets.reach());
      if (!foot) return;
      foot->triangle = triangles[foot->triangle];
      overlaps[point] =
          in_.sheets.overlap(in_.points, point, in_.sheets.triangles_at(point)[0], *foot);
    });
    for (const std::optional<Sheets::Overlap>& own : overlaps) {
      // A sleeve that hangs beside the trousers faces them, and is no layer over them.
      if (!own || own->agreement < parallel_cosine) continue;
      const int side = sign_of(layer_at(own->point) - layer);
      if (side * own->height <= 0) require(spot_at(own->point), own->foot, side * own->normal);
    }
  }
}

}  // namespace muslin
