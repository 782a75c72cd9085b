#include "geometry/parting_seams.hpp"

#include <gtest/gtest.h>

#include <set>
#include <utility>

#include "base/random.hpp"
#include "geometry/shapes.hpp"

namespace muslin {
namespace {

TEST(PartingSeams, EachCornerFollowsItsOwnPanelAndNothingElseIsSplit) {
  const Mesh sphere = weld(sphere_sheet({}, 1, 0.4)).mesh;
  for (int seed = 0; seed < 20; ++seed) {
    // A soup of triangles, each of which rises with one of three panels.
    Random random(seed);
    PolyMesh soup;
    std::vector<Vec3> risen;
    std::set<std::pair<int, int>> tracks;
    for (const Triangle& triangle : sphere.triangles) {
      const int panel = random.below(3);
      PolyMesh::Face& face = soup.faces.emplace_back();
      for (const int vertex : triangle) {
        face.push_back({count(soup.positions)});
        soup.positions.push_back(sphere.positions[vertex]);
        risen.push_back(sphere.positions[vertex] + Vec3{0, 0.001 * panel, 0});
        tracks.emplace(vertex, panel);
      }
    }
    WeldedMesh welded = weld(soup);
    open_parting_seams(welded, std::vector{soup.positions, risen});

    ASSERT_EQ(welded.mesh.positions.size(), tracks.size()) << seed;
    for (int corner = 0; corner < 3 * count(welded.sources); ++corner) {
      const int vertex = welded.mesh.triangles[corner / 3][corner % 3];
      const int source = welded.sources[corner / 3].vertices[corner % 3];
      ASSERT_EQ(risen[welded.source_vertices[vertex]], risen[source]) << seed;
      ASSERT_EQ(welded.leaders[source], vertex) << seed;
    }
  }
}

}  // namespace
}  // namespace muslin
