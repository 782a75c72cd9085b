#include "image/region.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "geometry/polygon.hpp"
#include "image/raster.hpp"

namespace muslin {
namespace {

TEST(Region, TracesARandomBlotWithAllItsPixelsInside) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Image image(12, 10, 255);
    for (int y = 1; y < 9; ++y) {
      for (int x = 1; x < 11; ++x) image.row(y)[x] = random.uniform() < 0.6 ? 0 : 255;
    }
    const Region region = central_region(image, 127.5);
    ASSERT_FALSE(region.touches_frame);
    // Cutting corners loses half a pixel in all; holes can only add.
    ASSERT_GE(signed_area(trace(image, region)), region.area - 0.5) << seed;
  }
}

TEST(Region, ABlackBorderLosesToASmallerShapeInTheMiddle) {
  Image image(100, 100, 0);
  for (int y = 8; y < 92; ++y) {
    for (int x = 8; x < 92; ++x) {
      image.row(y)[x] = std::abs(x - 50) < 10 && std::abs(y - 50) < 10 ? 0 : 255;
    }
  }
  EXPECT_EQ(central_region(image, 127.5).area, 19 * 19);
}

TEST(Raster, OverlappingTrianglesCoverTheirUnion) {
  const std::vector<Vec2> points{{10.3, 10.1}, {90.3, 10.1}, {90.3, 70.6}, {10.3, 70.6}};
  const std::vector<Triangle> triangles{{0, 1, 2}, {1, 0, 3}};
  double covered = 0;
  for (const int level : draw_silhouette(points, triangles, 100).pixels) {
    covered += 1 - level / 255.0;
  }
  EXPECT_NEAR(covered, 0.75 * 80 * 60.5, 20);
}

}  // namespace
}  // namespace muslin
