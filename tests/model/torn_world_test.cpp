#include "model/tearing/torn_world.hpp"

#include <gtest/gtest.h>

#include "geometry/shapes.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

TEST(TornWorld, CutsKeepMassMomentumAndPinsAndPartTheirLips) {
  const Mesh mesh = weld(rectangle_sheet({0.1, 0.1}, {10, 10}, {})).mesh;
  World whole{.model = Model(mesh, test_fabric(0.02), {}), .pins = {{.vertices = {0, 5, 60}}}};
  whole.surfaces.add(mesh, {.gap = 1e-3});
  whole.surfaces.add(weld(box_solid({0, -1, 0}, {1, 1, 1})).mesh, ContactMaterial{});
  Random random(2);
  std::vector<Vec3> velocities(mesh.positions.size());
  for (Vec3& velocity : velocities) velocity = {random.normal(), random.normal(), random.normal()};
  State state = initial_state(whole, velocities);
  TornWorld world(whole, state.rips);
  const auto totals = [&] {
    std::pair<double, Vec3> sums;
    for (int vertex = 0; vertex < count(state.velocities); ++vertex) {
      sums.first += world.now().model.mass(vertex);
      sums.second += world.now().model.mass(vertex) * state.velocities[vertex];
    }
    return sums;
  };
  const auto [mass, momentum] = totals();

  ASSERT_TRUE(world.cut(std::array{5, 115}, 0, state));
  EXPECT_EQ(world.now().pins[0].vertices.size(), 5);
  for (int cut = 0; cut < 40; ++cut) {
    const int vertices = count(state.velocities);
    world.cut(std::array{random.below(vertices), random.below(vertices)}, cut, state);
  }
  EXPECT_NEAR(totals().first, mass, 1e-15);
  EXPECT_LT(norm(totals().second - momentum), 1e-15);
  for (int copy = 0; copy < count(state.rips.copies); ++copy) {
    EXPECT_GT(norm(state.pose.positions[121 + copy] -
                   state.pose.positions[state.rips.copies[copy].parent]),
              2e-5);
  }

  const TornWorld at_once(whole, state.rips);
  EXPECT_EQ(at_once.now().surfaces.mesh.positions, world.now().surfaces.mesh.positions);
  EXPECT_EQ(at_once.now().surfaces.mesh.triangles, world.now().surfaces.mesh.triangles);
  EXPECT_EQ(at_once.now().model.inertia, world.now().model.inertia);
}

}  // namespace
}  // namespace muslin
