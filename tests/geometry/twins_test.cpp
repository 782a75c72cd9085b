#include "geometry/twins.hpp"

#include <gmock/gmock.h>

#include <set>
#include "base/random.hpp"
#include "geometry/motion.hpp"
#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// A level square of 1 m.
Mesh level_panel(int cells, Vec3 centre = {}, bool faces_down = false) {
  Mesh mesh = weld(rectangle_sheet({1, 1}, {cells, cells}, {centre})).mesh;
  for (Triangle& triangle : mesh.triangles) {
    if (faces_down) std::swap(triangle[0], triangle[1]);
  }
  return mesh;
}

/// As one file. A soup has three vertices for each triangle.
PolyMesh as_one_file(const std::vector<Mesh>& panels, bool as_soup = false) {
  Mesh all;
  for (const Mesh& panel : panels) {
    const int first = count(all.positions);
    if (!as_soup) std::ranges::copy(panel.positions, std::back_inserter(all.positions));
    for (Triangle triangle : panel.triangles) {
      for (int& vertex : triangle) {
        if (as_soup) all.positions.push_back(panel.positions[vertex]);
        vertex = as_soup ? count(all.positions) - 1 : first + vertex;
      }
      all.triangles.push_back(triangle);
    }
  }
  return as_poly_mesh(all);
}

/// Its pieces and its vertices.
std::pair<int, int> census_of(const PolyMesh& file) {
  const Mesh mesh = weld(file).mesh;
  const std::vector<int> pieces = pieces_of(mesh);
  return {count(std::set(pieces.begin(), pieces.end())), count(mesh.positions)};
}

TEST(Weld, AnyStackOfSeamedLayersGivesThoseLayers) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const int layers = 1 + random.below(3);
    const int cells = 1 + random.below(4);
    const Vec3 turn{random.uniform(-2, 2), random.uniform(-2, 2), random.uniform(-2, 2)};
    std::vector<Mesh> panels;
    for (int i = 0; i < 2 * layers; ++i) {
      Mesh& panel = panels.emplace_back(level_panel(cells, {1.0 * (i % 2), 0, 0}));
      for (Vec3& point : panel.positions) {
        point = rotated({point.x, std::sin(2 * point.x), point.z}, turn);
      }
    }
    const std::pair expected(layers, layers * (cells + 1) * (2 * cells + 1));
    EXPECT_EQ(census_of(as_one_file(panels, seed % 2 == 0)), expected) << seed;
  }
}

TEST(Weld, LayersOfOtherSizesAndSpacingsStayApart) {
  EXPECT_EQ(census_of(as_one_file({level_panel(2), level_panel(4)})), std::pair(2, 34));
  EXPECT_EQ(census_of(as_one_file({level_panel(4, {0.5, 0, 0.25}), level_panel(4)})),
            std::pair(2, 50));
}

TEST(Weld, ASeamHoldsWhereOnlySomeVerticesMatch) {
  EXPECT_EQ(census_of(as_one_file({level_panel(2), level_panel(4, {1, 0, 0})})), std::pair(1, 31));
}

TEST(Weld, AFlatPillowcaseIsSewnAlongItsBorderAlone) {
  const PolyMesh file = as_one_file({level_panel(4), level_panel(4, {}, true)});
  EXPECT_EQ(census_of(file), std::pair(1, 25 + 9));
  const Mesh mesh = weld(file).mesh;
  const std::vector<Vec3> shifts = layer_shifts(mesh);
  EXPECT_EQ(shifts[12], (Vec3{0, 0.5, 0}));
  EXPECT_EQ(shifts.back(), (Vec3{0, -0.5, 0}));
  EXPECT_EQ(shifts[0], Vec3{});
}

TEST(Weld, ADoubledTriangleIsNoLayer) {
  Mesh doubled = level_panel(3);
  doubled.triangles.push_back(doubled.triangles[8]);
  EXPECT_EQ(census_of(as_one_file({doubled}, true)), std::pair(1, 16));
}

TEST(Weld, BallsThatTouchStayTwoAndPartOutward) {
  const auto ball = [](double y) { return weld(sphere_sheet({0, y, 0}, 1, pi / 8)).mesh; };
  for (const double side : {1, -1}) {
    const Mesh mesh = weld(as_one_file({ball(side), ball(-side)})).mesh;
    ASSERT_EQ(mesh.positions.size(), 2 * ball(0).positions.size());
    const std::vector<Vec3> shifts = layer_shifts(mesh);
    const auto moved = std::ranges::find_if(shifts, [](Vec3 shift) { return norm(shift) > 0; });
    ASSERT_NE(moved, shifts.end());
    EXPECT_NEAR(moved->y, side / 2, 1e-3);
  }
}

}  // namespace
}  // namespace muslin
