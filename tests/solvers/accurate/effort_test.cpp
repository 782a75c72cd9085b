#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "scene/build_model.hpp"
#include "solvers/accurate/accurate_solver.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

/// The factorisations of each frame.
std::vector<int> effort_of(const Scene& given, int frames, const Controls& controls) {
  PreparedScene scene = prepare(given);
  const Model model = build_model(scene, Solver::accurate);
  State state = first_state(scene, model, solver_settings(scene), [] {});
  const auto forcing = [&](int frame) {
    return Forcing{model, state.rips, controls, controls, {0.05, 1.0 * frame}};
  };
  AccurateSolver solver(forcing(0), state, {}, {});
  std::vector<int> effort;
  for (int frame = 0; frame < frames; ++frame) {
    FrameReport report;
    for (double done = 0; done < 1;) done = solver.step(forcing(frame), done, state, report);
    effort.push_back(report.factorisations);
  }
  return effort;
}

Scene::Cloth napkin(double height) {
  return {
      .shape = Scene::Rectangle{.size = {0.2, 0.2}, .resolution = 0.02, .center = {0, height, 0}},
      .fabric = test_fabric(0.015)};
}

TEST(AccurateSolver, SteadyTravelCostsAsMuchAsStandingStill) {
  const auto total_at = [](double speed) {
    Scene scene{.cloths = {napkin(0.055)}, .colliders = {{.shape = Sphere{.radius = 0.05}}}};
    scene.cloths[0].velocity = {speed, 0, 0};
    scene.colliders[0].motion.keys = {{.time = 0}, {.time = 1, .translate = {speed, 0, 0}}};
    const std::vector<int> effort = effort_of(scene, 10, {.air = {.density = 0}});
    return std::accumulate(effort.begin(), effort.end(), 0.0);
  };
  EXPECT_NEAR(total_at(30) / total_at(0), 1, 0.15);
}

TEST(AccurateSolver, APileAtRestCostsNothingUntilItsFloorMoves) {
  Scene scene{.cloths = {napkin(0.005), napkin(0.01)}, .colliders = {{.shape = Plane()}}};
  scene.cloths[1].translate = {0.07, 0, 0.03};
  scene.colliders[0].motion.keys = {{.time = 3}, {.time = 4, .translate = {0, -0.1, 0}}};
  const std::vector<int> effort = effort_of(scene, 61, {});
  EXPECT_EQ(std::accumulate(effort.begin() + 45, effort.begin() + 60, 0), 0);
  EXPECT_GT(effort[60], 0);
}

TEST(AccurateSolver, FiveSheetsThatFallOnEachOtherComeToRest) {
  Scene scene{.colliders = {{.shape = Plane()}}};
  for (int layer = 0; layer < 5; ++layer) {
    Scene::Cloth& cloth = scene.cloths.emplace_back(napkin(0.02 * (layer + 1)));
    cloth.rotate = {0, 0.3 * layer, 0};
  }
  EXPECT_EQ(effort_of(scene, 100, {}).back(), 0);
}

}  // namespace
}  // namespace muslin
