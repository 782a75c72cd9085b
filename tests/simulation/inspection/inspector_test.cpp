#include "simulation/inspection/inspector.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "formats/checkpoint/checkpoint.hpp"
#include "geometry/shapes.hpp"
#include "simulation/inspection/inspection_warnings.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

using testing::ElementsAre;

/// An upright square in the plane z = 0. Its two triangles have three edges from bottom to top.
Mesh upright_square(Vec3 centre, double side) {
  return weld(rectangle_sheet({side, side}, {1, 1}, {centre, {0, 0, 1}})).mesh;
}

Mesh slab(double bottom, double top, double width) {
  // Off centre, so that no diagonal of a face lies in the plane of the cloth.
  return weld(box_solid({0.013, (bottom + top) / 2, 0.05}, {width, top - bottom, width})).mesh;
}

Model model_among(const Mesh& cloth, const std::vector<Mesh>& colliders, Body body = {}) {
  Model model(cloth, test_fabric(0.02));
  model.surfaces.add(cloth, {.gap = 0.001}, body);
  for (const Mesh& collider : colliders) model.surfaces.add(collider, ContactMaterial{});
  return model;
}

Inspection inspected(const Model& model) {
  return Inspector(model).inspect(model.surfaces.mesh.positions);
}

TEST(Inspector, EdgesThroughALoneSolidAreStray) {
  const Inspection found = inspected(model_among(upright_square({}, 0.004), {slab(-0.1, 0, 1)}));
  EXPECT_EQ(found.crossings(), 3);
  ASSERT_EQ(found.stray_crossings(), 3);
  EXPECT_EQ(found.stray[0].other, 1);
  EXPECT_LT(norm(found.stray[0].places[0]), 0.0021);
}

TEST(Inspector, APlatePinchesEverywhereBeneathItUnlessItLeavesRoom) {
  const auto under_plate = [](double height) {
    return inspected(
        model_among(upright_square({}, 0.004), {slab(-0.1, 0, 2), slab(height, 0.1, 1)}));
  };
  for (const double height : {-0.01, 0.001, 0.005}) {
    EXPECT_GE(under_plate(height).crossings(), 3);
    EXPECT_EQ(under_plate(height).stray_crossings(), 0) << height;
  }
  EXPECT_EQ(under_plate(0.007).stray_crossings(), 3);
}

TEST(Inspector, APinchReachesThreeCentimetresFromWhereTheCollidersCross) {
  // The post's side, at x = 0.113 m, meets the floor far from any of its edges.
  const auto beside_post = [](double distance) {
    return inspected(model_among(upright_square({0.113 + distance, 0, 0}, 0.002),
                                 {slab(-0.1, 0, 2), slab(-0.05, 0.3, 0.2)}));
  };
  EXPECT_EQ(beside_post(0.027).crossings(), 3);
  EXPECT_EQ(beside_post(0.027).stray_crossings(), 0);
  EXPECT_EQ(beside_post(0.035).stray_crossings(), 3);
}

TEST(Inspector, ClothThatCrossesItselfIsStrayEvenInAPinchUnlessItsSelfContactIsOff) {
  Mesh cloth = upright_square({0, 0.002, 0}, 0.002);
  cloth.positions.insert(cloth.positions.end(),
                         {{0, 0.0015, -0.001}, {0.0002, 0.0016, 0.001}, {0, 0.0014, 0.001}});
  cloth.triangles.push_back({4, 5, 6});
  cloth.uvs.clear();
  const std::vector vice{slab(-0.1, 0, 2), slab(0.004, 0.1, 1)};
  EXPECT_EQ(inspected(model_among(cloth, vice)).stray_crossings(), 2);
  const Inspection without = inspected(model_among(cloth, vice, {.self_contact = false}));
  EXPECT_EQ(without.crossings(), 2);
  EXPECT_EQ(without.stray_crossings(), 0);
}

TEST(Inspector, StrainIsThatOfTheEdgesAndOnlyMuchStretchIsAFinding) {
  const Model model = model_among(upright_square({}, 0.1), {});
  for (const double factor : {0.5, 1.2, 1.5}) {
    std::vector<Vec3> points = model.mesh.positions;
    for (Vec3& point : points) point.x *= factor;
    const Inspection found = Inspector(model).inspect(points);
    const double along = std::abs(factor - 1);
    const double diagonal = std::abs(std::hypot(factor, 1) / std::sqrt(2) - 1);
    EXPECT_NEAR(found.strain, along, 1e-12);
    EXPECT_NEAR(found.mean_strain, (2 * along + diagonal) / 5, 1e-12);
    EXPECT_EQ(found.overstretched.size(), factor == 1.5 ? 1 : 0);
  }
}

TEST(Inspection, OneFromAFileMustNameBodiesThatExistAndHoldNumbers) {
  const Model model = model_among(upright_square({}, 0.004), {slab(-0.1, 0, 1)});
  const Inspection stored =
      parse_checkpoint(checkpoint_bytes({.inspections = {inspected(model)}})).inspections.at(0);
  EXPECT_EQ(stored.stray_crossings(), 3);
  EXPECT_TRUE(fits(stored, model.surfaces));
  for (const Finding& damaged : {Finding{1, 1, 1, {{}}}, Finding{0, 2, 1, {{}}}, Finding{0, 1, 1},
                                 Finding{0, 1, NAN, {{}}}, Finding{0, 1, 1, {{NAN, 0, 0}}}}) {
    EXPECT_FALSE(fits(Inspection{.pinched = {damaged}}, model.surfaces));
  }
  EXPECT_FALSE(fits(Inspection{.strain = INFINITY}, model.surfaces));
}

TEST(InspectionWarnings, FramesAreGivenAsAFewRanges) {
  EXPECT_EQ(describe_frames(std::vector{3}), "frame 3");
  EXPECT_EQ(describe_frames(std::vector{0, 1, 2, 5, 7, 8}), "frames 0-2, 5 and 7-8");
  EXPECT_EQ(describe_frames(std::vector{0, 2, 4, 6, 8, 10, 12, 14, 15, 20}),
            "frames 0, 2, 4, 6, 8, 10, 12 and 3 more up to 20");
}

TEST(InspectionWarnings, TheyNameTheGarmentTheFramesAndThePlaces) {
  const std::vector<Inspection> frames{
      {}, {.stray = {{0, 1, 5, {{1, 0, 0}}}}}, {.stray = {{0, 1, 1, {{0, 2, 0}}}}}};
  EXPECT_THAT(inspection_warnings(frames, std::vector<std::string>{"shirt", "body"},
                                  [](int /*cloth*/) { return false; }),
              ElementsAre("'shirt' crosses 'body' in frames 1-2; frame 1 has the most, 5 stray "
                          "crossings near [1.000, 0.000, 0.000] m; the last frame is left with 1 "
                          "stray crossing near [0.000, 2.000, 0.000] m"));
}

}  // namespace
}  // namespace muslin
