#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "base/checksum.hpp"
#include "base/statistics.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "scene/build_model.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

constexpr std::array both_solvers{Solver::accurate, Solver::realtime};

Scene::Cloth square_at(double height) {
  return {
      .shape = Scene::Rectangle{.size = {0.1, 0.1}, .resolution = 0.02, .center = {0, height, 0}},
      .fabric = test_fabric(0.02)};
}

TEST(Simulator, EitherSolverGoesOnFromTheOthersPhysicalState) {
  PreparedScene scene = prepare({.cloths = {square_at(0)}});
  const Controls vacuum{.air = {.density = 0}};
  for (const int first : {0, 1}) {
    Simulator one = simulator_for(scene, solver_settings(scene, both_solvers[first]));
    while (one.frame() < 15) one.advance(vacuum);
    Simulator other = simulator_for(scene, solver_settings(scene, both_solvers[1 - first]),
                                    {{.state = one.state()}});
    while (other.frame() < 30) other.advance(vacuum);
    EXPECT_EQ(other.state().time, 0.5);
    EXPECT_NEAR(mean(other.state().pose.positions, &Vec3::y), -standard_gravity * 0.125, 0.02);
  }
}

TEST(Simulator, InBothSolversAirSlowsAFallAsItDoesThatOfAPlate) {
  const double terminal = std::sqrt(2 * 0.15 * standard_gravity / (1.2 * 1.22));
  PreparedScene scene = prepare({.cloths = {square_at(0)}});
  for (const Solver solver : both_solvers) {
    Simulator simulator = simulator_for(scene, solver_settings(scene, solver));
    while (simulator.frame() < 12) simulator.advance({});
    EXPECT_NEAR(mean(simulator.state().velocities, &Vec3::y),
                -terminal * std::tanh(standard_gravity * 0.2 / terminal), 0.05);
  }
}

TEST(Simulator, ClothsStillMeetAfterTheFirstIsCut) {
  Scene given{.cloths = {square_at(0.01), square_at(0)}};
  given.cloths[0].cuts = {std::vector{2, 14}};
  given.cloths[1].pins = {{.selection = Scene::Span{{-1, -1, -1}, {1, 1, 1}}}};
  for (Scene::Cloth& cloth : given.cloths) cloth.self_contact = false;
  PreparedScene scene = prepare(given);
  for (const Solver solver : both_solvers) {
    Simulator simulator = simulator_for(scene, solver_settings(scene, solver));
    while (simulator.frame() < 15) simulator.advance({});
    EXPECT_GT(simulator.state().pose.positions[21].y, 0);
  }
}

TEST(Simulator, ASnapshotWithAnyByteChangedIsTakenOrRefused) {
  Scene given{.cloths = {square_at(0.002)}, .colliders = {{.shape = Plane()}}};
  given.cloths[0].cuts = {std::vector{2, 14}};
  PreparedScene scene = prepare(given);
  Random random(1);
  for (const Solver solver : both_solvers) {
    Simulator simulator = simulator_for(scene, solver_settings(scene, solver));
    while (simulator.frame() < 3) simulator.advance({});
    const std::string body(
        unsealed("checkpoint", checkpoint_bytes({.snapshot = simulator.save()})));
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
      std::string changed = body;
      changed[random.below(count(body))] ^= static_cast<char>(1 + random.below(255));
      try {
        simulator.restore(parse_checkpoint(sealed("checkpoint", changed)).snapshot);
      } catch (const std::runtime_error&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 10);
    EXPECT_LT(refused, 290);
  }
}

}  // namespace
}  // namespace muslin
