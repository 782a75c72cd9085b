#include "collision/contact.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "collision/proximity.hpp"
#include "collision/tangles.hpp"
#include "collision/untangle.hpp"
#include "geometry/shapes.hpp"

namespace muslin {
namespace {

Vec3 random_vector(Random& random, double size = 1) {
  return size * Vec3{random.normal(), random.normal(), random.normal()};
}

PairPoints random_points(Random& random) {
  return {random_vector(random), random_vector(random), random_vector(random),
          random_vector(random)};
}

TEST(Proximity, NoCornerLiesNearerAlongItsNormal) {
  Random random(1);
  for (int trial = 0; trial < 4000; ++trial) {
    const int first_side = 1 + trial % 2;
    PairPoints points = random_points(random);
    if (trial % 10 < 2) points[3] = points[2] + 0.7 * (points[1] - points[0]);  // Parallel.
    const Proximity nearest = proximity(points, first_side);
    for (int i = 0; i < first_side; ++i) {
      for (int j = first_side; j < 4; ++j) {
        ASSERT_GT(dot(nearest.normal, points[i] - points[j]), nearest.distance - 1e-7) << trial;
      }
    }
  }
}

TEST(Collision, NothingComesWithinTheClearanceOnTheSafeShare) {
  constexpr double clearance = 0.01;
  Random random(2);
  int stopped = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const int first_side = 1 + trial % 2;
    const PairPoints from = random_points(random);
    const PairPoints to = random_points(random);
    const double share = safe_share(from, to, first_side, clearance);
    if (share == 0) continue;
    stopped += share < 1 ? 1 : 0;
    for (int sample = 0; sample <= 200; ++sample) {
      ASSERT_GT(proximity(part_way(from, to, share * sample / 200), first_side).distance,
                0.999 * clearance);
    }
  }
  EXPECT_GT(stopped, 100);
  EXPECT_LT(stopped, 1000);
}

TEST(Untangle, PartsTwoSheetsThatCrossAtAShallowAngle) {
  Surfaces surfaces;
  surfaces.add(weld(disc_sheet(0.1, 0.01, {})).mesh, {.gap = 0.001});
  Mesh dished = weld(disc_sheet(0.09, 0.011, {})).mesh;
  for (Vec3& position : dished.positions) position.y = 2 * dot(position, position) - 0.0005;
  surfaces.add(dished, {.gap = 0.001});
  PairSearch pairs(surfaces);
  std::vector<Vec3> points = surfaces.mesh.positions;
  ASSERT_FALSE(find_crossings(surfaces, pairs, points).empty());
  EXPECT_TRUE(untangle(surfaces, points).crossings.empty());
  EXPECT_TRUE(find_crossings(surfaces, pairs, points).empty());
}

}  // namespace
}  // namespace muslin
