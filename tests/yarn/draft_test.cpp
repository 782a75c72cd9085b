#include "yarn/draft.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/random.hpp"
#include "formats/look/draft_file.hpp"
#include "muslin/error.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

using testing::HasSubstr;

TEST(Draft, ASatinBindsEachThreadOnceAndNeverBesideTheLast) {
  for (const char* name : {"satin5", "satin8"}) {
    const Draft draft = named_draft(name).value();
    for (int cell = 0; cell < draft.ends() * draft.picks(); ++cell) {
      const int end = cell % draft.ends();
      const int pick = cell / draft.ends();
      if (draft.warp_on_top(end, pick)) continue;
      for (int step = 1; step < draft.ends(); ++step) {
        EXPECT_TRUE(draft.warp_on_top(end, pick + step));
      }
      EXPECT_TRUE(draft.warp_on_top(end + 1, pick + 1) && draft.warp_on_top(end - 1, pick + 1));
    }
  }
}

TEST(Draft, RowsAreReadAsTheyAreDrawn) {
  const Draft draft = draft_from_rows(std::vector<std::string>{". x x .", "1,1,0,0"});
  EXPECT_THAT(draft.lifts, testing::ElementsAre(1, 1, 0, 0, 0, 1, 1, 0));
  EXPECT_THAT(error_from([] {
                draft_from_rows(std::vector<std::string>{"10", "1"});
              }),
              HasSubstr("row 2 has 1 end"));
}

TEST(Draft, ADamaskHasNoLongFloats) {
  for (const float level : {0.0F, 1.0F}) {
    const Draft draft = damask_from_picture(Picture(3, 3, grey(level)), 4);
    EXPECT_EQ(std::ranges::count(draft.lifts, level == 0 ? 0 : 1), count(draft.lifts) / 8);
  }
}

/// One end for each shaft, so that any draft is a liftplan.
std::string as_wif(const Draft& draft, bool rises) {
  std::string text = fmt::format("junk\n[Weaving]\nrising SHED = {} ; a comment\n[THREADING]\n",
                                 rises ? "yes" : "Off");
  for (int end = 1; end <= draft.ends(); ++end) text += fmt::format("{0}={0}\n", end);
  text += "[liftplan]\n";
  for (int pick = draft.picks() - 1; pick >= 0; --pick) {
    text += fmt::format("{}=0,99", pick + 1);
    for (int end = 0; end < draft.ends(); ++end) {
      text += draft.warp_on_top(end, pick) == rises ? fmt::format(", {}", end + 1) : "";
    }
    text += '\n';
  }
  return text;
}

RC_GTEST_PROP(Wif, AnyDraftComesBackAndDamageIsAnError, (std::uint64_t seed)) {
  Random random(seed);
  Draft draft(1 + random.below(12), 1 + random.below(12));
  for (std::uint8_t& lift : draft.lifts) lift = random.below(2);
  std::string text = as_wif(draft, random.below(2) == 0);
  std::vector<std::string> warnings;
  RC_ASSERT(parse_wif(text, "a.wif", warnings).lifts == draft.lifts);
  text[random.below(count(text))] = static_cast<char>(1 + random.below(127));
  const std::string message = error_from([&] { parse_wif(text, "a.wif", warnings); });
  RC_ASSERT(message == "no error" || message.starts_with("a.wif:"));
}

TEST(Wif, ThreadsFallBackOnTheirSideAndColoursFollowTheRange) {
  std::vector<std::string> warnings;
  const Draft draft = parse_wif(
      "[THREADING]\n1=1\n2=2\n[LIFTPLAN]\n1=1\n[WARP]\nThreads=1200\nColor=1\nSpacing=0,1\nUnits="
      "Inches\n"
      "[WARP SPACING]\n2=0.05\n[WARP COLORS]\n2=2\n[COLOR PALETTE]\nRange=20,120\n[COLOR "
      "TABLE]\n1=120,20,20\n2=20,20,70\n",
      "a.wif", warnings);
  ASSERT_EQ(draft.ends(), 2);
  EXPECT_DOUBLE_EQ(draft.threads[0][0].spacing.value(), 0.00254);
  EXPECT_DOUBLE_EQ(draft.threads[0][1].spacing.value(), 0.00127);
  EXPECT_EQ(draft.threads[0][0].colour, (Rgb{1, 0, 0}));
  EXPECT_NEAR(draft.threads[0][1].colour.value().b, 0.214, 1e-3);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("taken to rise")));
}

}  // namespace
}  // namespace muslin
