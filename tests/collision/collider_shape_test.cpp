#include <gtest/gtest.h>

#include "base/random.hpp"
#include "collision/collider_shape.hpp"
#include "geometry/shapes.hpp"

namespace muslin {
namespace {

TEST(ColliderShape, AFormulaAndItsSurfaceAgreeOnWhatIsInside) {
  const Affine placement = affine_at(
      {.keys = {{.translation = {1, 2, 3}, .rotation = {0.3, -1, 0.5}}}, .pivot = {0.1, 0, 0}}, 0);
  Random random(1);
  for (const Primitive& primitive :
       {Primitive(Sphere{{0.02, 0, 0}, 0.1}), Primitive(Box{{0, 0.02, 0}, {0.1, 0.2, 0.3}}),
        Primitive(Cylinder{{0, -0.1, 0}, {0.05, 0.1, 0}, 0.08}),
        Primitive(Capsule{{}, {0, 0.03, 0.1}, 0.07})}) {
    Mesh surface = weld(surface_of(primitive, {})).mesh;
    for (Vec3& point : surface.positions) {
      ASSERT_NEAR(signed_distance(primitive, point), 0, 1e-9) << primitive.index();
      point = placement(point);
    }
    int inside = 0;
    for (int trial = 0; trial < 300; ++trial) {
      const Vec3 local = 0.08 * Vec3{random.normal(), random.normal(), random.normal()};
      if (std::abs(signed_distance(primitive, local)) < 1e-3) continue;
      const bool by_formula = is_inside({primitive, placement}, surface, placement(local));
      ASSERT_EQ(by_formula, is_inside({}, surface, placement(local))) << primitive.index();
      inside += by_formula ? 1 : 0;
    }
    EXPECT_GT(inside, 30);
    EXPECT_LT(inside, 270);
  }
}

TEST(ColliderShape, AnOpenMeshHasNoInside) {
  Mesh box = weld(box_solid({}, {1, 1, 1})).mesh;
  EXPECT_TRUE(is_inside({}, box, {}));
  box.triangles.pop_back();
  EXPECT_FALSE(is_inside({}, box, {}));
}

}  // namespace
}  // namespace muslin
