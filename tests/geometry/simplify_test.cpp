#include "geometry/simplify.hpp"

#include <gtest/gtest.h>

#include <set>

#include "geometry/grid.hpp"
#include "geometry/shapes.hpp"
#include "geometry/triangle.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

/// Vertices less edges plus faces. Fails if two triangles run along an edge the same way.
int euler_number(const Mesh& mesh) {
  std::set<std::pair<int, int>> runs;
  std::set<std::pair<int, int>> edges;
  for (const Triangle& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      EXPECT_TRUE(runs.emplace(triangle[i], triangle[next(i)]).second);
      edges.insert(std::minmax(triangle[i], triangle[next(i)]));
    }
  }
  return count(mesh.positions) - count(edges) + count(mesh.triangles);
}

TEST(Simplify, KeepsAnIrregularSheetsAreaTopologyAndPins) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const std::vector<double> line = evenly_spaced(0, 1, 16);
    PinnedMesh sheet{.mesh = grid_sheet(line, line)};
    make_irregular(sheet, 1.0 / 16, random);
    std::vector<bool> pinned(sheet.mesh.positions.size());
    const int pin = static_cast<int>(random.uniform(0, count(pinned)));
    pinned[pin] = true;
    const std::vector<double> radii(pinned.size(), random.uniform(0.11, 0.3));
    const auto [mesh, sources, triangle_sources, ties] = simplify(sheet.mesh, radii, {pinned});

    EXPECT_LT(count(sources), 0.45 * count(pinned));
    EXPECT_EQ(euler_number(mesh), 1);
    EXPECT_EQ(std::ranges::count(sources, pin), 1);
    double area = 0;
    for (const Triangle& triangle : mesh.triangles) {
      EXPECT_GT(area_vector(gather(mesh.positions, triangle)).y, 0);
      area += area_vector(gather(mesh.positions, triangle)).y;
    }
    EXPECT_NEAR(area, 1, 0.01);
    for (int vertex = 0; vertex < count(ties); ++vertex) {
      Vec3 place;
      for (int i = 0; i < 3; ++i) {
        place += ties[vertex].weights[i] * mesh.positions[ties[vertex].corners[i]];
      }
      EXPECT_LT(norm(place - sheet.mesh.positions[vertex]), 0.25 * radii[0]);
    }
  }
}

TEST(Simplify, KeepsASphereClosedHoweverFarItGoes) {
  const Mesh sphere = weld(capsule_solid({}, {}, 0.05)).mesh;
  const std::vector<bool> pinned(sphere.positions.size());
  for (const double radius : {0.01, 0.04, 1.0}) {
    const Mesh mesh = simplify(sphere, std::vector(pinned.size(), radius), {pinned}).mesh;
    EXPECT_LT(count(mesh.positions), count(pinned) / 2);
    EXPECT_EQ(euler_number(mesh), 2);
  }
}

}  // namespace
}  // namespace muslin
