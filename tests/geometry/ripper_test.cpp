#include "geometry/ripper.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/random.hpp"
#include "geometry/enclosure.hpp"
#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"

namespace muslin {
namespace {

std::vector<int> random_walk(const Ripper& ripper, int vertices, Random& random) {
  std::vector path{random.below(vertices)};
  for (int steps = 1 + random.below(5); steps > 0; --steps) {
    const std::vector<int> ways = ripper.inner_neighbours(path.back());
    if (!ways.empty()) path.push_back(ways[random.below(count(ways))]);
  }
  return path;
}

/// Each vertex has one fan, and no edge is run along twice.
void expect_manifold(const Mesh& mesh) {
  Rips none;
  const Ripper ripper(mesh, none, 0);
  for (int vertex = 0; vertex < count(mesh.positions); ++vertex) {
    ASSERT_FALSE(ripper.triangles_at(vertex).empty());
    ASSERT_LE(ripper.border_neighbours(vertex).size(), 2);
  }
  std::set<std::pair<int, int>> edges;
  for (const Triangle& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) ASSERT_TRUE(edges.emplace(triangle[i], triangle[next(i)]).second);
  }
}

TEST(Ripper, ThousandsOfRandomRipsLeaveAValidMeshWithTheSameTrianglesAndUvs) {
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const PolyMesh source =
        seed % 2 == 0 ? sphere_sheet({}, 1, 0.25) : rectangle_sheet({1, 1}, {15, 15}, {});
    const WeldedMesh welded = weld(source);
    const int whole = count(welded.mesh.positions);
    Mesh mesh = welded.mesh;
    Rips rips;
    for (int frame = 1; frame <= 400; ++frame) {
      Ripper ripper(mesh, rips, frame);
      if (!ripper.rip_along(random_walk(ripper, count(mesh.positions), random))) continue;
      mesh.triangles = rips.triangles;
      extend_to_copies(rips, whole, mesh.positions);
      if (frame % 10 == 0) expect_manifold(mesh);
    }
    ASSERT_GT(rips.copies.size(), 300);
    for (int index = 0; index < count(mesh.triangles); ++index) {
      ASSERT_EQ(gather(mesh.positions, mesh.triangles[index]),
                gather(welded.mesh.positions, welded.mesh.triangles[index]));
    }

    const SourceRips own = source_rips(source, welded, rips, whole, 0, 0);
    const std::vector<FaceTriangle> before = triangulate(source);
    for (const int frame : {0, 50, 400}) {
      const std::vector<FaceTriangle> after = triangulate(ripped_mesh(source, own.rips, frame));
      ASSERT_EQ(after.size(), before.size());
      for (int index = 0; index < 3 * count(after); ++index) {
        ASSERT_EQ(after[index / 3].uvs, before[index / 3].uvs);
        ASSERT_EQ(own.leaders[after[index / 3].vertices[index % 3]],
                  rips.ancestor(mesh.triangles[index / 3][index % 3], whole, frame));
      }
    }
  }
}

TEST(Ripper, OneInnerEdgeOpensNothingAndACutAcrossMakesTwoPieces) {
  Mesh mesh = weld(rectangle_sheet({1, 1}, {4, 4}, {})).mesh;
  Rips rips;
  Ripper ripper(mesh, rips, 0);
  EXPECT_FALSE(ripper.rip_along(std::array{11, 12}));
  EXPECT_TRUE(ripper.frees_scrap(std::array{1, 6, 5}, 3));
  ASSERT_TRUE(ripper.rip_through(std::array{10, 14}, mesh.positions));
  mesh.triangles = rips.triangles;
  extend_to_copies(rips, 25, mesh.positions);
  const std::vector<int> pieces = pieces_of(mesh);
  EXPECT_EQ(std::ranges::count(pieces, pieces[0]), 15);
  EXPECT_EQ(pieces.size(), 30);
}

TEST(Enclosure, CapsItsHolesAndHasTheGradientOfItsVolume) {
  Mesh tube = weld(tube_sheet({}, {0, 2, 0}, {1, 1}, 0.1)).mesh;
  orient_outward(tube);
  const Enclosure enclosure(tube.triangles);
  EXPECT_EQ(enclosure.holes.size(), 2);
  EXPECT_NEAR(enclosure.volume(tube.positions), 2 * pi, 0.02);
  EXPECT_NEAR(enclosure.open_area(tube.positions), 2 * pi, 0.02);

  Random random(1);
  const auto noise = [&] { return Vec3{random.normal(), random.normal(), random.normal()}; };
  for (Vec3& point : tube.positions) point += 0.03 * noise();
  std::vector<Vec3> gradient(tube.positions.size());
  const double volume = enclosure.volume(tube.positions, gradient);
  double predicted = 0;
  for (int vertex = 0; vertex < count(gradient); ++vertex) {
    const Vec3 shift = 1e-7 * noise();
    tube.positions[vertex] += shift;
    predicted += dot(gradient[vertex], shift);
  }
  EXPECT_NEAR((enclosure.volume(tube.positions) - volume) / predicted, 1, 1e-4);
}

}  // namespace
}  // namespace muslin
