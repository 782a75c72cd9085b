#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include "base/math.hpp"
#include "formats/curves/curve_file.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

CurveFile usd_case(const std::string& name, int frame = 0) {
  return read_curves(MUSLIN_TESTS "/cases/usd-" + name + ".usda", frame).value();
}

CurveFile usd_text(const std::string& text, int frame = 0) {
  const std::string path = testing::TempDir() + "muslin-" + std::to_string(getpid()) + ".usda";
  std::ofstream(path) << "#usda 1.0\n" << text;
  const std::shared_ptr<void> remover(nullptr, [&](void* /*none*/) { std::remove(path.c_str()); });
  return read_curves(path, frame).value();
}

/// One straight curve from the origin to [1, 0, 0], unless it says more.
std::string usd_strand(const std::string& more = "") {
  return R"(def BasisCurves "a" {)" + more + R"(
    uniform token type = "linear"
    int[] curveVertexCounts = [2]
    point3f[] points = [(0, 0, 0), (1, 0, 0)] })";
}

const std::vector<CurvePoint>& points_in(const CurveFile& file) { return file.sets[0].points; }

void expect_ends(const CurveFile& file, Vec3 first, Vec3 last) {
  ASSERT_FALSE(points_in(file).empty());
  EXPECT_LT(norm(points_in(file).front().position() - first), 1e-6);
  EXPECT_LT(norm(points_in(file).back().position() - last), 1e-6);
}

TEST(Usd, OnlyWhatIsShownIsRead) {
  EXPECT_EQ(usd_case("hidden/c").sets[0].sizes.size(), 1);
  for (const std::string parent :
       {R"(def "p" { token visibility = "invisible")", R"(def "p" (active = false) {)",
        R"(class "p" {)", R"(over "p" {)", R"(def Scope "p" { uniform token purpose = "proxy")"}) {
    EXPECT_EQ(usd_text(parent + '\n' + usd_strand() + "}\n" + usd_strand()).sets[0].sizes.size(), 1)
        << parent;
  }
  const std::string blinking =
      usd_strand(R"(token visibility.timeSamples = { 1: "invisible", 3: "inherited" })");
  EXPECT_TRUE(points_in(usd_text(blinking, 1)).empty());
  EXPECT_FALSE(points_in(usd_text(blinking, 2)).empty());
}

TEST(Usd, FramesFollowTimeCodes) {
  EXPECT_EQ(usd_case("times/c").frames, 25);
  expect_ends(usd_case("times/c", 6), {0.025, 0, 0}, {0.025, 0.1, 0});
  EXPECT_EQ(usd_case("times/rigid").frames, 3);
  expect_ends(usd_case("times/rigid", 1), {0.05, 0, 0}, {0.05, 0.1, 0});

  const std::string moving = usd_strand(
      "point3f[] points.timeSamples = { 1000: [(0, 0, 0), (1, 0, 0)], 1200: [(0, 2, 0), (1, 2, "
      "0)], }");
  const CurveFile fine =
      usd_text("(timeCodesPerSecond = 1000\nframesPerSecond = 25)\n" + moving, 1);
  EXPECT_EQ(fine.frames, 6);
  EXPECT_EQ(fine.fps, 25);
  expect_ends(fine, {0, 0.4, 0}, {1, 0.4, 0});
  EXPECT_EQ(usd_text("(startTimeCode = 1\nendTimeCode = 250)\n" + usd_strand()).frames, 1);
}

TEST(Usd, WidthsAndColoursFollowTheirInterpolationAndIndices) {
  const std::vector<CurvePoint> strand = points_in(usd_case("varying/c"));
  EXPECT_FLOAT_EQ(strand.front().radius + strand.back().radius, 0);
  EXPECT_FLOAT_EQ(strand[strand.size() / 2].radius, 0.015F);
  EXPECT_FLOAT_EQ(strand[strand.size() / 4].radius, 0.0075F);
  const std::vector<CurvePoint> pair = points_in(usd_case("colours/c"));
  EXPECT_EQ(unpack(pair.front().colour), (Rgb{0, 0, 1}));
  EXPECT_EQ(unpack(pair.back().colour), (Rgb{1, 0, 0}));
  const CurveFile inherited =
      usd_text("def \"p\" { color3f[] primvars:displayColor = [(0, 1, 0)]\n" + usd_strand() + "}");
  EXPECT_EQ(unpack(points_in(inherited)[0].colour), (Rgb{0, 1, 0}));
  EXPECT_THAT(error_from([] { usd_text(usd_strand("float[] widths = [1, 2, 3]")); }),
              testing::HasSubstr("'a': widths has 3 values"));
}

TEST(Usd, TransformsMayInvertAndReset) {
  expect_ends(usd_case("pivot/c"), {0.05, 0.05, 0}, {-0.05, 0.05, 0});
  const std::string own = R"(float xformOp:scaleX = 4
    matrix4d xformOp:transform = ((0, 2, 0, 0), (-2, 0, 0, 0), (0, 0, 2, 0), (0, 0, 6, 1))
    uniform token[] xformOpOrder = ["!resetXformStack!", "!invert!xformOp:transform", "xformOp:scaleX"])";
  expect_ends(usd_text(R"(def Xform "p" { double3 xformOp:translate = (9, 9, 9)
    uniform token[] xformOpOrder = ["xformOp:translate"])" +
                       usd_strand(own) + "}"),
              {0, 0, -3}, {0, -2, -3});
}

TEST(Usd, AQuaternionTurnsAtAnEvenPace) {
  const std::string turning = usd_strand(R"(uniform token[] xformOpOrder = ["xformOp:orient"]
    quatf xformOp:orient.timeSamples = { 0: (1, 0, 0, 0), 4: (0.5, 0, 0, 0.8660254) })");
  expect_ends(usd_text(turning, 1), {}, {std::cos(pi / 6), std::sin(pi / 6), 0});
}

TEST(Usd, EachWrapHasItsOwnEnds) {
  expect_ends(usd_case("pinned/c"), {0, 0, 0}, {0, 0.12, 0});
  const auto square = [](const std::string& basis, const std::string& wrap) {
    return usd_text(R"(def BasisCurves "a" { int[] curveVertexCounts = [4]
      point3f[] points = [(0, 0, 0), (6, 0, 0), (6, 6, 0), (0, 6, 0)]
      uniform token basis = ")" +
                    basis + "\"\nuniform token wrap = \"" + wrap + "\" }");
  };
  expect_ends(square("bspline", "nonperiodic"), {5, 1, 0}, {5, 5, 0});
  expect_ends(square("bspline", "periodic"), {5, 1, 0}, {5, 1, 0});
  expect_ends(square("catmullRom", "nonperiodic"), {6, 0, 0}, {6, 6, 0});
  expect_ends(square("catmullRom", "pinned"), {0, 0, 0}, {0, 6, 0});
  expect_ends(square("bezier", "nonperiodic"), {0, 0, 0}, {0, 6, 0});
}

TEST(Usd, ARationalArcIsRound) {
  const CurveFile arc = usd_text(R"(def NurbsCurves "a" { int[] curveVertexCounts = [3]
    int[] order = [3]
    double[] knots = [0, 0, 0, 1, 1, 1]
    double[] pointWeights = [1, 0.70710678, 1]
    point3f[] points = [(1, 0, 0), (1, 1, 0), (0, 1, 0)] })");
  expect_ends(arc, {1, 0, 0}, {0, 1, 0});
  for (const CurvePoint& point : points_in(arc)) EXPECT_NEAR(norm(point.position()), 1, 1e-6);
}

TEST(Usd, WhatIsNotComposedIsNamed) {
  const std::string other = "def Xform \"hair\" (prepend references = @hair.usd@</Hair>) {}\n";
  EXPECT_THAT(usd_text(other + usd_strand()).warnings,
              testing::ElementsAre(testing::HasSubstr("'hair' has references")));
  EXPECT_THAT(error_from([&] { usd_text(other); }), testing::HasSubstr("'hair' has references"));
}

}  // namespace
}  // namespace muslin
