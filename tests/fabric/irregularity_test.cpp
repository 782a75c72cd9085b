#include "fabric/irregularity.hpp"
#include <gmock/gmock.h>
#include "base/statistics.hpp"
#include "formats/fabric/fabric_file.hpp"
#include "muslin/lab.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

TEST(Irregularity, HasTheStatedDeviationsAndSize) {
  std::vector<std::array<IrregularField::Sample, 2>> pairs;
  for (std::uint32_t seed = 0; seed < 4000; ++seed) {
    const IrregularField field({.stiffness = 0.3, .curvature = 7, .size = 0.05, .seed = seed});
    pairs.push_back({field.at({1, 2, 3}), field.at({1.03, 2, 3.04})});
  }
  EXPECT_NEAR(deviation(pairs, [](const auto& pair) { return std::log(pair[0].rigidity); }), 0.3,
              0.01);
  EXPECT_NEAR(deviation(pairs, [](const auto& pair) { return pair[0].curl.y; }), 7, 0.25);
  EXPECT_NEAR(mean(pairs, [](const auto& pair) { return pair[0].curl.x * pair[1].curl.x; }) / 49,
              std::exp(-0.5), 0.05);
}

TEST(Irregularity, IsTheSameOnAnyMeshAndInBothSolvers) {
  Fabric fabric = test_fabric(0.04);
  const auto drop = [&](double resolution, Solver solver) {
    return cantilever_test(fabric, {.length = 0.05, .resolution = resolution, .solver = solver})
        .drop;
  };
  const double flawless = drop(0.002, Solver::accurate);
  fabric.irregular = {.stiffness = 0.5, .curvature = 6, .seed = 1};
  const double change = drop(0.002, Solver::accurate) - flawless;
  EXPECT_GT(std::abs(change), 0.002);
  EXPECT_NEAR(drop(0.004, Solver::accurate) - flawless, change, 0.0002);
  EXPECT_NEAR(drop(0.004, Solver::realtime) - flawless, change, 0.0006);
}

TEST(Irregularity, SurvivesAFile) {
  Fabric fabric = test_fabric(0.02);
  fabric.irregular = {.stiffness = 0.25, .curvature = 6, .size = 0.1, .seed = 123456789};
  const Fabric::Irregularity read = parse_fabric(fabric_text(fabric), "f.toml").irregular;
  EXPECT_EQ(read.stiffness, 0.25);
  EXPECT_EQ(read.curvature, 6);
  EXPECT_DOUBLE_EQ(read.size, 0.1);
  EXPECT_EQ(read.seed, 123456789);
}

}  // namespace

}  // namespace muslin
