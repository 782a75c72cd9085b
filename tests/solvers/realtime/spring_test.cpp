#include "solvers/realtime/hierarchy/spring.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"

namespace muslin {
namespace {

TEST(Spring, ThePartsOfALawAddUpToIt) {
  const Law law{
      .pieces = {{0, 1}, {0.1, 0.6}, {0.2, 3}, {0.3, 9}}, .friction = 0.02, .grip = 4, .loss = 0.5};
  Random random(1);
  for (const double strain : {0.05, 0.15, 0.25, 0.4}) {
    double elastic = 0;
    double lost = 0;
    double friction = 0;
    for (Band band; band.to < stiffness_bound(law);) {
      band = {band.to, band.to + random.uniform(0, 2)};
      const Spring spring = part_of(law, band);
      elastic += band.overlap({0, 1}) * strain;
      friction += spring.friction;
      for (const Spring::Hinge& hinge : spring.hinges) {
        elastic += hinge.stiffening * std::max(strain - hinge.from, 0.0);
        lost += hinge.loss * std::max(strain - hinge.from, 0.0);
      }
    }
    EXPECT_NEAR(elastic, elastic_force(law, strain), 1e-12);
    EXPECT_NEAR(lost, 0.5 * elastic, 1e-12);
    EXPECT_NEAR(friction, 0.02, 1e-12);
  }
}

}  // namespace
}  // namespace muslin
