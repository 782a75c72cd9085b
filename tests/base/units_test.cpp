#include "base/units.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "fabric/quantities.hpp"
#include "lab/drape/rig.hpp"
#include "muslin/error.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

using testing::HasSubstr;

std::string refusal(std::string_view text, const Quantity& quantity) {
  return error_from([&] { parse_quantity(text, quantity); });
}

TEST(Units, EverySpellingOfAWeightIsTheSame) {
  for (const char* text : {"150gsm", "150 g/m2", "150 g/m^2", "150 g/m²", "0.15", " 0,15 kg/m2 ",
                           "150 g m-2", "15 mg/cm2", "+1.5e2gsm", "150\u00a0g/m2"}) {
    EXPECT_NEAR(parse_quantity(text, quantities::weight), 0.15, 1e-12) << text;
  }
}

TEST(Units, TradeUnitsMatchTheirDefinitions) {
  EXPECT_NEAR(parse_quantity("1oz/yd2", quantities::weight), 0.0339057, 1e-7);
  EXPECT_NEAR(parse_quantity("1 gf*cm2/cm", quantities::rigidity), 98.0665e-6, 1e-12);
  EXPECT_NEAR(parse_quantity("8.6 µN·m", quantities::rigidity), 8.6e-6, 1e-15);
}

TEST(Units, AScaleMayBeGivenEitherWayUp) {
  EXPECT_NEAR(parse_quantity("50px/cm", quantities::scale), 0.0002, 1e-15);
  EXPECT_NEAR(parse_quantity("0.2mm/px", quantities::scale), 0.0002, 1e-15);
}

TEST(Units, AnImplausibleValueGetsTheUnitProbablyMeant) {
  EXPECT_THAT(refusal("150", quantities::weight), HasSubstr("did you mean \"150 g/m2\""));
  EXPECT_THAT(refusal("8.6", quantities::rigidity), HasSubstr("did you mean \"8.6 uN*m\""));
  EXPECT_THAT(refusal("0.033", quantities::rigidity), HasSubstr("implausible"));
  EXPECT_THAT(refusal("30", quantities::rig_size), HasSubstr("did you mean \"30 cm\""));
  EXPECT_THAT(refusal("1.4", quantities::scale), HasSubstr("did you mean \"1.4 mm/px\""));
}

TEST(Units, NonsenseIsRefusedWithItsCause) {
  EXPECT_THAT(refusal("150 N/m", quantities::weight),
              HasSubstr("'N/m' is not a unit for a weight"));
  EXPECT_THAT(refusal("150 g/", quantities::weight), HasSubstr("not a unit"));
  EXPECT_THAT(refusal("nan", quantities::weight), HasSubstr("does not start with a number"));
  EXPECT_THAT(refusal("2,000 N/m", quantities::stretch), HasSubstr("ambiguous"));
  EXPECT_THAT(refusal("0px/cm", quantities::scale), HasSubstr("implausible"));
}

TEST(Units, WhatIsFormattedReadsBack) {
  EXPECT_TRUE(rc::check([] {
    const double value = 1e-10 * *rc::gen::inRange(1, 100'000'000);
    const double read = parse_quantity(format_quantity(value, "uN*m", 12), quantities::rigidity);
    RC_ASSERT(std::abs(read / value - 1) < 1e-11);
  }));
}

TEST(Units, AnyTextGivesAPlausibleValueOrAnError) {
  EXPECT_TRUE(rc::check([] {
    const auto letter = rc::gen::elementOf(std::string("0123456789.,e-+ gm/^*2kN\xc2"));
    const auto text = "1" + *rc::gen::resize(10, rc::gen::container<std::string>(letter));
    try {
      const double value = parse_quantity(text, quantities::weight);
      RC_ASSERT(value > 0.001 && value < 5);
    } catch (const Error& error) {
      RC_ASSERT(!std::string(error.what()).empty());
    }
  }));
}

}  // namespace
}  // namespace muslin
