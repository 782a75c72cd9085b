#include "formats/fabric/fabric_file.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "fabric/fabric.hpp"
#include "fabric/lab_data.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

using testing::StartsWith;

// A file of format 1. It must open in every release.
constexpr std::string_view format_1 = R"(format = 1
name = "poplin"
weight = "150 g/m2"
thickness = "0.4 mm"
friction = 0.3

[stretch]
warp = "2000 N/m"
weft = 1500
shear = "30 N/m"

[bending]
warp = "9 uN*m"
weft = "4 uN*m"
)";

// Likewise, with lab data.
constexpr std::string_view format_1_lab = R"(format = 1
source = "a test"
weight = "160 g/m2"
compression = 0.5
poisson = 0.2
curl = { warp = "0.1 1/cm" }
[kes]
B = { warp = 0.033, weft = 0.016 }
2HB = { warp = 0.02 }
T = 0.44
[fast]
E100 = { warp = 1.4, weft = "4.9 %" }
[curves]
shear = [[0, 0], [0.05, 2], [0.1, 4], [0.2, 12]]
)";

TEST(FabricFile, LabDataOpenWholeAndAreWrittenBack) {
  const Fabric first = parse_fabric(format_1_lab, "f.toml");
  for (const Fabric& fabric : {first, parse_fabric(fabric_text(first), "g.toml")}) {
    EXPECT_EQ(fabric.source, "a test");
    EXPECT_EQ(fabric.compression, 0.5);
    EXPECT_EQ(fabric.poisson, 0.2);
    EXPECT_DOUBLE_EQ(fabric.curl.warp, 10);
    EXPECT_DOUBLE_EQ(fabric.thickness.value(), 0.44e-3);
    EXPECT_NEAR(fabric.bending.warp, 3.236e-6, 1e-9);
    EXPECT_NEAR(fabric.stretch.weft, 98.07 / 0.049, 1);
    EXPECT_NEAR(fabric.stretch.shear, 40, 1e-9);
    EXPECT_NEAR(value_for(*fabric.lab, "kes.2HB", mode::weft_bending).value(), 1.961e-4, 1e-7);
  }
}

TEST(FabricFile, LabDataThatCannotHoldAreRefusedWithTheirPlace) {
  const auto refusal = [](std::string_view from, std::string_view to) {
    return error_from([&] { parse_fabric(replace_all(format_1_lab, from, to), "f.toml"); });
  };
  EXPECT_THAT(refusal("2HB", "2HV"), StartsWith("f.toml:9: unknown key '2HV' in [kes]"));
  EXPECT_THAT(refusal("0.033", "3.3e-6"),
              StartsWith("f.toml:8: kes.B.warp: 3.3e-06 gf*cm2/cm is implausible"));
  EXPECT_THAT(refusal("[kes]", "bending.warp = 1e-6\n[kes]"),
              StartsWith("f.toml:7: bending.warp is also given"));
  EXPECT_THAT(refusal("[0.2, 12]", "[0.2, -12]"), StartsWith("f.toml:14: its force must grow"));
  EXPECT_THAT(refusal("[0.2, 12]", "[0.2]"),
              StartsWith("f.toml:14: curves.shear must be a list of pairs"));
}

TEST(FabricFile, AStiffnessThatHasLeftItsLabDataIsNotWritten) {
  Fabric fabric = parse_fabric(format_1_lab, "f.toml");
  fabric.bending.warp *= 2;
  EXPECT_THAT(error_from([&] { fabric_text(fabric); }),
              StartsWith("bending.warp no longer agrees"));
}

std::string refusal(std::string_view from, std::string_view to) {
  return error_from([&] { parse_fabric(replace_all(format_1, from, to), "f.toml"); });
}

TEST(FabricFile, Format1OpensWhole) {
  const Fabric fabric = parse_fabric(format_1, "f.toml");
  EXPECT_EQ(fabric.name, "poplin");
  EXPECT_DOUBLE_EQ(fabric.weight, 0.15);
  EXPECT_DOUBLE_EQ(fabric.thickness.value(), 0.0004);
  EXPECT_EQ(fabric.friction, 0.3);
  EXPECT_EQ(fabric.stretch.warp, 2000);
  EXPECT_EQ(fabric.stretch.weft, 1500);
  EXPECT_EQ(fabric.stretch.shear, 30);
  EXPECT_DOUBLE_EQ(fabric.bending.warp, 9e-6);
  EXPECT_DOUBLE_EQ(fabric.bending.weft, 4e-6);
  EXPECT_DOUBLE_EQ(bias_rigidity(fabric.bending), 6.25e-6);
}

TEST(FabricFile, ErrorsSayWhereAndWhat) {
  EXPECT_EQ(refusal("friction", "frction"),
            "f.toml:5: unknown key 'frction'; did you mean 'friction'?");
  EXPECT_EQ(refusal("shear", "sheer"),
            "f.toml:10: unknown key 'sheer' in [stretch]; did you mean 'shear'?");
  EXPECT_THAT(refusal("\"150 g/m2\"", "150"),
              StartsWith("f.toml:3: weight: 150 kg/m2 is implausible"));
  EXPECT_THAT(refusal("\"150 g/m2\"", "150 g/m2"),
              testing::AllOf(StartsWith("f.toml:3:"), testing::HasSubstr("needs quotes")));
  EXPECT_THAT(refusal("weight", "#"), StartsWith("f.toml: missing key 'weight'"));
  EXPECT_THAT(refusal("weft = 1500", ""), StartsWith("f.toml:7: missing key 'weft' in [stretch]"));
  EXPECT_THAT(refusal("1500", "true"), StartsWith("f.toml:9: stretch.weft: expected a stretch"));
  EXPECT_THAT(refusal("1500", "nan"), StartsWith("f.toml:9: stretch.weft:"));
  EXPECT_THAT(refusal("format = 1", "format = 2"), StartsWith("f.toml:1: format 2 needs a newer"));
  EXPECT_THAT(refusal("[bending]", "[bending]\nbias = 3e-6"),
              StartsWith("f.toml:13: bending.bias must exceed"));
}

TEST(FabricFile, WhatIsWrittenReadsBack) {
  EXPECT_TRUE(rc::check([](const std::string& name, const std::string& heading) {
    Fabric fabric = test_fabric(1e-5 * *rc::gen::inRange(500, 9000), 3);
    fabric.name = name;
    fabric.bending.bias = fabric.bending.warp;
    fabric.friction = *rc::gen::inRange(0, 100) / 50.0;
    const Fabric read = parse_fabric(fabric_text(fabric, heading, {{"weight", heading}}), "f.toml");
    RC_ASSERT(read.name == as_valid_utf8(name));
    RC_ASSERT(*read.friction == *fabric.friction);
    RC_ASSERT(std::abs(*read.bending.bias / *fabric.bending.bias - 1) < 1e-11);
  }));
}

TEST(FabricFile, ADamagedFileGivesASoundFabricOrAnErrorWithItsName) {
  Random random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text(trial % 10 == 0 ? format_1_lab : format_1);
    const int place = random.below(count(text));
    text.replace(place, random.below(4), 1, text[random.below(count(text))]);
    Fabric fabric = test_fabric(0.02);
    const std::string error = error_from([&] { fabric = parse_fabric(text, "f.toml"); });
    ASSERT_THAT(error, testing::AnyOf("no error", StartsWith("f.toml:")));
    ASSERT_NO_THROW(check(fabric));
  }
}

}  // namespace
}  // namespace muslin
