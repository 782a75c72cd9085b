#include "lab/instruments/drapemeter.hpp"

#include <gmock/gmock.h>

#include "base/statistics.hpp"
#include "collision/tangles.hpp"
#include "geometry/triangle.hpp"
#include "lab/drape/drape.hpp"
#include "lab/drape/rig.hpp"
#include "lab/instruments/specimen.hpp"
#include "muslin/lab.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

double coefficient(const Fabric& fabric, DrapeTestSettings settings) {
  settings.drops = 2;
  const DrapeTest test = drape_test(fabric, settings);
  EXPECT_TRUE(test.converged);
  return mean(test.drops, &Drape::coefficient);
}

TEST(Specimen, CoversItsShapeWithTrianglesThatFaceUp) {
  for (const Rig& rig :
       {Rig{}, Rig{0.17, 0.25, 0.1}, Rig{0.14, 0.31, 0.09}, Rig{0.3, std::nullopt, 0.28}}) {
    const Mesh mesh = drape_specimen(rig, default_resolution(rig)).mesh;
    double area = 0;
    for (const Triangle& triangle : mesh.triangles) {
      const double own = area_vector(gather(mesh.positions, triangle)).y;
      ASSERT_GT(own, 0);
      area += own;
    }
    EXPECT_NEAR(area / specimen_area(rig), 1, 0.001) << describe(rig);
    EXPECT_NEAR(measure_mesh(mesh, rig).coefficient, 1, 0.002) << describe(rig);
  }
}

// The reference values are from an independent solver with another bending model.
TEST(Drapemeter, AgreesWithAnotherSolver) {
  EXPECT_NEAR(coefficient(test_fabric(0.018), {}), 0.65, 0.05);
  EXPECT_NEAR(coefficient(test_fabric(0.024), {}), 0.78, 0.05);
}

TEST(Drapemeter, ASoftFabricHardlyChangesOnAMeshTwiceAsFine) {
  const Fabric fabric = test_fabric(0.012);
  EXPECT_NEAR(coefficient(fabric, {}), coefficient(fabric, {.resolution = 0.0025}), 0.02);
}

TEST(Drapemeter, ObeysSimilitude) {
  Fabric twice = test_fabric(0.03);
  twice.stretch = {.warp = 4000, .weft = 4000, .shear = 60};
  EXPECT_NEAR(coefficient(test_fabric(0.015), {}),
              coefficient(twice, {.rig = {.specimen = 0.6, .disc = 0.36}}), 0.003);
}

TEST(Drapemeter, AStifferWarpReachesFartherUpThePicture) {
  const DrapeTest test = drape_test(test_fabric(0.015, 6), {.drops = 1});
  EXPECT_LT(fourier_term(test.drops[0].radius, 2).real(), -0.001);
}

TEST(Drapemeter, EachDropAndSeedHasItsOwnFolds) {
  const Drapemeter drapemeter{test_fabric(0.014), {}, 0.01};
  const std::vector<double> first = drapemeter.drop(0, 0).drape.radius;
  EXPECT_EQ(first, drapemeter.drop(0, 0).drape.radius);
  EXPECT_NE(first, drapemeter.drop(0, 1).drape.radius);
  EXPECT_NE(first, drapemeter.drop(1, 0).drape.radius);
}

TEST(Drapemeter, TheFoldsOfAVeryLimpFabricTouchButDoNotCross) {
  const Rig rig{.specimen = 0.3, .disc = 0.03};
  const Fabric fabric = test_fabric(0.006);
  const PinnedMesh specimen = drape_specimen(rig, 0.012);
  Surfaces surfaces;
  surfaces.add(specimen.mesh, {.gap = 0.001});
  PairSearch pairs(surfaces);

  const Cascade without_contact({specimen}, fabric);
  Pose pose = disturbed_pose(without_contact.coarsest(), rig, 0, 0);
  without_contact.settle(pose);
  ASSERT_FALSE(find_crossings(surfaces, pairs, pose.positions).empty());

  const Drop drop = Drapemeter{fabric, rig, 0.012}.drop(0, 0);
  EXPECT_TRUE(drop.report.converged);
  EXPECT_TRUE(find_crossings(surfaces, pairs, drop.mesh.positions).empty());
}

TEST(Drapemeter, WarnsOfAMeshTooCoarseForTheFabric) {
  EXPECT_THAT(drape_test(test_fabric(0.012), {.drops = 1, .resolution = 0.02}).warnings,
              testing::ElementsAre(testing::HasSubstr("coarse")));
}

TEST(Drapemeter, IsCancelledByThrowingFromProgress) {
  const Progress cancel = [](double fraction) {
    if (fraction > 0) throw std::domain_error("cancelled");
  };
  EXPECT_THROW(drape_test(test_fabric(0.02), {.resolution = 0.015, .progress = cancel}),
               std::domain_error);
}

}  // namespace
}  // namespace muslin
