#include "model/tearing/torn_model.hpp"

#include <gtest/gtest.h>

#include "geometry/shapes.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

TEST(TornModel, CutsKeepMassMomentumAndPinsAndPartTheirLips) {
  const Mesh mesh = weld(rectangle_sheet({0.1, 0.1}, {10, 10}, {})).mesh;
  Model whole(mesh, test_fabric(0.02));
  whole.pins = {{.vertices = {0, 5, 60}}};
  whole.surfaces.add(mesh, {.gap = 1e-3});
  whole.surfaces.add(weld(box_solid({0, -1, 0}, {1, 1, 1})).mesh, ContactMaterial{});
  Random random(2);
  std::vector<Vec3> velocities(mesh.positions.size());
  for (Vec3& velocity : velocities) velocity = {random.normal(), random.normal(), random.normal()};
  State state = initial_state(whole);
  state.velocities = velocities;
  TornModel torn(whole, state.rips);
  const auto totals = [&] {
    std::pair<double, Vec3> sums;
    for (int vertex = 0; vertex < count(state.velocities); ++vertex) {
      sums.first += torn.now().masses[vertex];
      sums.second += torn.now().masses[vertex] * state.velocities[vertex];
    }
    return sums;
  };
  const auto [mass, momentum] = totals();

  ASSERT_TRUE(torn.cut(std::array{5, 115}, state));
  EXPECT_EQ(torn.now().pins[0].vertices.size(), 5);
  for (int cut = 0; cut < 40; ++cut) {
    const int vertices = count(state.velocities);
    torn.cut(std::array{random.below(vertices), random.below(vertices)}, state);
  }
  EXPECT_NEAR(totals().first, mass, 1e-15);
  EXPECT_LT(norm(totals().second - momentum), 1e-15);
  for (int copy = 0; copy < count(state.rips.copies); ++copy) {
    EXPECT_GT(norm(state.pose.positions[121 + copy] -
                   state.pose.positions[state.rips.copies[copy].parent]),
              2e-5);
  }

  const TornModel at_once(whole, state.rips);
  EXPECT_EQ(at_once.now().surfaces.mesh.positions, torn.now().surfaces.mesh.positions);
  EXPECT_EQ(at_once.now().surfaces.mesh.triangles, torn.now().surfaces.mesh.triangles);
  EXPECT_EQ(at_once.now().masses, torn.now().masses);
}

}  // namespace
}  // namespace muslin
