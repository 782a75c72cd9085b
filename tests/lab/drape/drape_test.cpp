#include "lab/drape/drape.hpp"

#include <gmock/gmock.h>

#include "lab/drape/compare.hpp"
#include "lab/drape/rig.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

TEST(Drape, AWavyOutlineHasItsClosedFormMeasures) {
  const Drape drape = measure(wavy_outline(0.12, 0.015, 7, {0.3, -0.2}), {});
  const double area = pi * (square(0.12) + square(0.015) / 2);
  EXPECT_NEAR(drape.coefficient, (area / pi - square(0.09)) / (square(0.15) - square(0.09)), 1e-4);
  EXPECT_NEAR(norm(drape.centroid - Vec2{0.3, -0.2}), 0, 1e-9);
  EXPECT_THAT(drape.fold_depths,
              testing::AllOf(testing::SizeIs(7), testing::Each(testing::DoubleNear(0.03, 1e-4))));
  EXPECT_NEAR(drape.spectrum[0], 0.03 / 0.0375, 1e-4);
  EXPECT_NEAR(drape.spectrum[7], 0.0075 / 0.0375, 1e-4);
}

TEST(Drape, RipplesUnderThreeMillimetresAreNotFolds) {
  EXPECT_EQ(fold_count(measure(wavy_outline(0.12, 0.0014, 9), {})), 0);
  EXPECT_EQ(fold_count(measure(wavy_outline(0.12, 0.0016, 9), {})), 9);
}

TEST(Drape, ProminenceWrapsAroundAndCountsAPlateauOnce) {
  EXPECT_THAT(prominences(std::vector<double>{9, 1, 5, 5, 4, 5, 3, 8, 0, 9}, 1),
              testing::ElementsAre(9, 2, 1, 7));
}

TEST(Drape, RadiusIsTheFarthestCrossingOfAHookedOutline) {
  const std::vector<Vec2> hook{{-1, -1},    {1, -1},     {1, 1},   {0.9, 1},
                               {0.9, -0.9}, {0.8, -0.9}, {0.8, 1}, {-1, 1}};
  const Drape drape = measure(hook, {});
  EXPECT_NEAR(drape.radius[0], 1 - drape.centroid.x, 1e-12);
  EXPECT_NEAR(drape.radius[radius_samples / 4], 1 - drape.centroid.y, 1e-12);
}

TEST(Drape, SimilarityIsTheSharedPartOfTwoSpectra) {
  const Drape seven = measure(wavy_outline(0.12, 0.015, 7), {});
  EXPECT_NEAR(similarity(seven, seven), 1, 1e-12);
  EXPECT_NEAR(similarity(seven, measure(wavy_outline(0.12, 0.015, 8), {})), 0.8, 1e-3);
}

TEST(Rig, ReadsARectangleWithItsUnitOnceOrTwice) {
  for (const char* text : {"17x25cm", "17 x 25 cm", "170mm×25cm", "0.17X0.25"}) {
    Rig rig;
    parse_specimen(text, rig);
    EXPECT_NEAR(rig.specimen, 0.17, 1e-12) << text;
    EXPECT_NEAR(specimen_area(rig), 0.17 * 0.25, 1e-12) << text;
  }
}

TEST(Rig, RefusesADiscWiderThanTheSpecimen) {
  EXPECT_THAT(error_from([] {
                check(Rig{0.17, 0.25, 0.18});
              }),
              testing::HasSubstr("does not overhang"));
}

std::vector<Drape> specimens(double mean_radius, int number, Random& random) {
  std::vector<Drape> drapes(number);
  for (Drape& drape : drapes) {
    drape = measure(wavy_outline(mean_radius + 0.002 * random.normal(), 0.012, 6 + random.below(3)),
                    {});
  }
  return drapes;
}

TEST(CompareSets, RaisesFalseAlarmsAtAboutItsStatedRate) {
  Random random(3);
  int alarms = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<Drape> first = specimens(0.12, 6, random);
    alarms += compare_sets(first, specimens(0.12, 8, random), trial).p_value <= 0.1 ? 1 : 0;
  }
  EXPECT_THAT(alarms, testing::AllOf(testing::Ge(3), testing::Le(18)));
}

TEST(CompareSets, TellsFabricsApartOnlyWithEnoughPhotos) {
  Random random(4);
  const std::vector<Drape> soft = specimens(0.11, 6, random);
  const std::vector<Drape> stiff = specimens(0.13, 6, random);
  EXPECT_EQ(compare_sets(soft, stiff, 0).verdict, Verdict::different);
  EXPECT_EQ(compare_sets(soft, soft, 0).verdict, Verdict::same);
  EXPECT_EQ(compare_sets(std::span(soft).first(2), std::span(stiff).first(2), 0).verdict,
            Verdict::inconclusive);
}

}  // namespace
}  // namespace muslin
