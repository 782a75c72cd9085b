#include "muslin/calibrate.hpp"

#include <gmock/gmock.h>

#include <atomic>

#include "calibrate/evolution.hpp"
#include "fabric/fabric.hpp"
#include "muslin/lab.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

TEST(Calibrate, RecoversASimulatedFabric) {
  const std::vector<Drape> photos =
      drape_test(test_fabric(0.014, 4), {.drops = 4, .seed = 99}).drops;
  const Calibration result = calibrate(photos, default_prior(0.15));
  EXPECT_TRUE(result.converged);
  EXPECT_LE(result.simulations, 36);
  EXPECT_NEAR(mean_bending_length(result.fabric), 0.014, 0.0004);
  EXPECT_LT(result.bending_length_low, 0.014);
  EXPECT_GT(result.bending_length_high, 0.014);
  EXPECT_TRUE(result.anisotropy_determined);
  EXPECT_NEAR(result.fabric.bending.warp / result.fabric.bending.weft, 4, 1.3);
}

TEST(Calibrate, LeavesARectanglesGrainAndStretchToThePrior) {
  const Rig rig{0.17, 0.25, 0.1};
  Fabric prior = test_fabric(0.03, 2);
  prior.stretch.shear = 12;
  Fabric truth = prior;
  truth.bending = test_fabric(0.018, 2).bending;
  const std::vector<Drape> photos = drape_test(truth, {.rig = rig, .drops = 2, .seed = 99}).drops;
  const Calibration result = calibrate(photos, prior, {.rig = rig});
  EXPECT_NEAR(mean_bending_length(result.fabric), 0.018, 0.001);
  EXPECT_FALSE(result.anisotropy_determined);
  EXPECT_NEAR(result.fabric.bending.warp / result.fabric.bending.weft, 2, 0.01);
  EXPECT_EQ(result.fabric.stretch.shear, 12);
}

double nearness(const Genes& genes) {
  double distance = 0;
  for (const double gene : genes) distance += square(gene - 0.7);
  return 1 - std::sqrt(distance) / 4;
}

TEST(Evolution, BeatsRandomSearchAndStopsAtItsGoal) {
  // One random point in about 3,000 lies this near the peak.
  int reached = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Evolution result = evolve(nearness, {.max_evaluations = 500, .seed = seed});
    EXPECT_EQ(result.fitness, nearness(result.best));
    EXPECT_EQ(result.end == Evolution::End::reached_goal, result.fitness >= 0.95);
    reached += result.end == Evolution::End::reached_goal ? 1 : 0;
  }
  EXPECT_GE(reached, 15);
}

TEST(Evolution, KeepsToItsBudget) {
  std::atomic<int> calls = 0;
  const auto counting = [&](const Genes& genes) { return ++calls, nearness(genes); };
  const Evolution result = evolve(counting, {.goal = 2, .max_evaluations = 53});
  EXPECT_EQ(result.end, Evolution::End::spent_budget);
  EXPECT_EQ(calls, 53);
  EXPECT_EQ(result.evaluations, 53);
}

TEST(Evolution, GivesUpOnAPlateau) {
  const Evolution result = evolve([](const Genes& /*genes*/) { return 0.5; }, {});
  EXPECT_EQ(result.end, Evolution::End::stalled);
  EXPECT_LT(result.evaluations, 400);
}

}  // namespace
}  // namespace muslin
