#include "geometry/poly_mesh.hpp"

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const Triangle& triangle : mesh.triangles) {
    volume += dot(area_vector(gather(mesh.positions, triangle)), mesh.positions[triangle[0]]) / 3;
  }
  return volume;
}

TEST(Triangulate, CoversARandomConcavePolygonWithoutOverlap) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int corners = 4 + seed % 9;
    PolyMesh mesh{.faces = {{}}};
    for (int i = 0; i < corners; ++i) {
      const Vec2 point = random.uniform(0.2, 1) * direction_at(2 * pi * i / corners);
      mesh.positions.push_back({point.x, point.y, 0});
      mesh.faces[0].push_back({i});
    }
    const std::vector<FaceTriangle> triangles = triangulate(mesh);
    ASSERT_EQ(count(triangles), corners - 2);
    for (const FaceTriangle& triangle : triangles) {
      ASSERT_GT(area_vector(gather(mesh.positions, triangle.vertices)).z, 0) << seed;
    }
  }
}

TEST(Triangulate, SplitsAConvexQuadBetweenCorners0And2) {
  const PolyMesh quad{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                      .faces = {{{0}, {1}, {2}, {3}}}};
  EXPECT_EQ(triangulate(quad)[0].vertices, (Triangle{0, 1, 2}));
  EXPECT_EQ(triangulate(quad)[1].vertices, (Triangle{0, 2, 3}));
}

TEST(Weld, RestoresASphereFromAShuffledSoupWithMixedWinding) {
  const Mesh sphere = weld(capsule_solid({}, {}, 0.05)).mesh;
  Random random(1);
  PolyMesh soup{.positions = {{9, 9, 9}}};
  for (Triangle triangle : sphere.triangles) {
    if (random.below(2) == 0) std::swap(triangle[0], triangle[1]);
    PolyMesh::Face& face = soup.faces.emplace_back();
    for (const int vertex : triangle) {
      face.push_back({count(soup.positions)});
      soup.positions.push_back(sphere.positions[vertex]);
    }
  }
  soup.faces.push_back({{1}, {2}, {1}});
  WeldedMesh welded = weld(soup);
  EXPECT_EQ(welded.mesh.positions.size(), sphere.positions.size());
  EXPECT_EQ(welded.dropped_triangles, 1);
  EXPECT_EQ(welded.leaders[0], -1);
  EXPECT_THAT(pieces_of(welded.mesh), testing::Each(0));
  orient_outward(welded.mesh);
  EXPECT_NEAR(volume_of(welded.mesh), volume_of(sphere), 1e-12);
}

TEST(Shapes, SolidsFaceOutwardAndHaveTheirVolume) {
  const double ball = 4 * pi / 3 * std::pow(0.1, 3);
  const double rod = pi * square(0.1) * 0.5;
  EXPECT_NEAR(volume_of(weld(box_solid({1, 2, 3}, {1, 2, 3})).mesh), 6, 1e-12);
  EXPECT_NEAR(volume_of(weld(cylinder_solid({}, {0.3, 0.4, 0}, 0.1)).mesh) / rod, 1, 0.01);
  EXPECT_NEAR(volume_of(weld(capsule_solid({}, {0, 0.3, -0.4}, 0.1)).mesh) / (rod + ball), 1, 0.01);
}

}  // namespace
}  // namespace muslin
