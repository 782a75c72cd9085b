#include "geometry/mass_properties.hpp"

#include <gtest/gtest.h>

#include "geometry/grid.hpp"
#include "geometry/shapes.hpp"

namespace muslin {
namespace {

TEST(MassProperties, OfABrickFarFromTheOrigin) {
  const auto [middle, inertia] = mass_properties(weld(box_solid({100, 2, 3}, {1, 2, 3})).mesh);
  EXPECT_LT(norm(middle - Vec3{100, 2, 3}), 1e-9);
  EXPECT_LT(norm(inertia * Vec3{1, 1, 1} - Vec3{13, 10, 5} / 12), 1e-9);
}

TEST(MassProperties, OfATiltedCylinder) {
  const Vec3 axis{0.6, 0.8, 0};
  const Mat3 inertia = mass_properties(weld(cylinder_solid({}, axis, 0.2)).mesh).inertia;
  EXPECT_LT(norm(inertia * axis - square(0.2) / 2 * axis), 2e-4);
  EXPECT_NEAR(inertia[2].z, square(0.2) / 4 + 1.0 / 12, 2e-4);
}

TEST(MassProperties, OfAnOpenSheet) {
  const Mesh sheet = grid_sheet(evenly_spaced(0, 1, 3), evenly_spaced(0, 2, 2));
  EXPECT_NEAR(mass_properties(sheet).inertia[1].y, 5.0 / 12, 1e-9);
}

}  // namespace
}  // namespace muslin
