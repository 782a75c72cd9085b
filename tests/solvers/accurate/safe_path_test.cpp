#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "collision/tangles.hpp"
#include "geometry/shapes.hpp"
#include "solvers/accurate/fine_surfaces.hpp"
#include "solvers/accurate/safe_path.hpp"

namespace muslin {
namespace {

constexpr ContactMaterial cloth{.gap = 1e-3, .stiffness = 10};

/// Three sheets, 3 mm apart, over a ball.
Surfaces layers_over_a_ball() {
  Surfaces surfaces;
  for (const double height : {0.003, 0.006, 0.009}) {
    surfaces.add(weld(rectangle_sheet({0.1, 0.1}, {9, 9}, {{height / 3, height, 0}})).mesh, cloth);
  }
  surfaces.add(weld(sphere_sheet({0, -0.04, 0}, 0.04, 0.01)).mesh, ContactMaterial(),
               {.deforms = true});
  return surfaces;
}

TEST(SafePath, NothingCrossesAtItsEndWhateverTheTarget) {
  const Surfaces surfaces = layers_over_a_ball();
  std::vector<Grip> grips(surfaces.cloth_points, Grip::free);
  grips.resize(surfaces.mesh.positions.size(), Grip::driven);
  PairSearch pairs(surfaces);
  Random random(1);
  for (const double noise : {0.001, 0.003, 0.02}) {
    SafePath path(surfaces, pairs, surfaces.mesh.positions,
                  std::vector<Exemption>(surfaces.cloth_points), {}, {});
    for (int leg = 1; leg <= 4; ++leg) {
      std::vector<Vec3> target = surfaces.mesh.positions;
      for (int point = 0; point < count(target); ++point) {
        target[point] += surfaces.is_cloth(point)
                             ? noise * Vec3{random.normal(), random.normal(), random.normal()}
                             : Vec3{0.002, 0.005 * leg, 0};
      }
      ASSERT_FALSE(find_crossings(surfaces, pairs, target).empty());
      path.head_for(target, grips);
      EXPECT_TRUE(find_crossings(surfaces, pairs, path.end()).empty()) << noise << ' ' << leg;
      EXPECT_FALSE(path.may_be_tangled());
    }
  }
}

TEST(SafePath, OneCollisionHoldsBackOnlyThePointsAroundIt) {
  const Surfaces surfaces = layers_over_a_ball();
  PairSearch pairs(surfaces);
  SafePath path(surfaces, pairs, surfaces.mesh.positions,
                std::vector<Exemption>(surfaces.cloth_points), {}, {});
  std::vector<Vec3> target = surfaces.mesh.positions;
  for (Vec3& point : target) point += Vec3{0.5, 0, 0};
  constexpr int diver = 222;  // Of the top sheet.
  target[diver].y -= 0.004;
  path.head_for(target, std::vector(target.size(), Grip::free));
  EXPECT_NE(path.end()[diver], target[diver]);
  for (int point = 0; point < count(target); ++point) {
    const double allowed = norm(target[point] - target[diver]) < 0.02 ? 0.002 : 0;
    EXPECT_LE(norm(path.end()[point] - target[point]), allowed) << point;
  }
}

TEST(FineSurfaces, KeepAColliderClosedAndItsShapeUnderAnyAffineMap) {
  Surfaces given;
  given.add(weld(rectangle_sheet({0.1, 0.1}, {2, 2}, {})).mesh, cloth);
  const Mesh box = weld(box_solid({0, -0.2, 0}, {0.3, 0.07, 0.11})).mesh;
  given.add(box, ContactMaterial(), {.deforms = true});
  given.add(box, ContactMaterial());
  const FineSurfaces fine(given);
  EXPECT_EQ(fine.collider_points(1).size(), box.positions.size());

  std::map<std::pair<int, int>, int> edges;
  for (const Triangle& triangle : fine.mesh.triangles) {
    for (int i = 0; i < 3 && fine.body_of[triangle[0]] == 1; ++i) {
      const auto [a, b] = std::pair{triangle[i], triangle[(i + 1) % 3]};
      EXPECT_LE(norm(fine.mesh.positions[a] - fine.mesh.positions[b]), 0.02);
      edges[std::minmax(a, b)] += a < b ? 1 : -1;
    }
  }
  EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));

  const auto sheared = [](Vec3 a) { return Vec3{a.x + 2 * a.y, a.y - 1, 3 * a.z}; };
  std::vector<Vec3> moved;
  for (const Vec3 point : std::span(given.mesh.positions).subspan(given.cloth_points)) {
    moved.push_back(sheared(point));
  }
  std::vector<Vec3> points(fine.cloth_points);
  fine.add_collider_points(moved, points);
  ASSERT_EQ(points.size(), fine.mesh.positions.size());
  for (int point = fine.cloth_points; point < count(points); ++point) {
    EXPECT_LT(norm(points[point] - sheared(fine.mesh.positions[point])), 1e-12);
  }
}

}  // namespace
}  // namespace muslin
