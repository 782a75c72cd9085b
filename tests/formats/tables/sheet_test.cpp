#include "formats/tables/sheet.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "jobs/import/curve_table.hpp"
#include "jobs/import/value_table.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

TEST(Csv, QuotedCellsReadBackWithAnySeparator) {
  Random random(1);
  constexpr std::string_view letters = "a1,;\t\"\n ";
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::string> cells(12);
    std::string text;
    for (int i = 0; i < count(cells); ++i) {
      cells[i] = "<>";
      for (int k = random.below(5); k > 0; --k) {
        cells[i].insert(1, 1, letters[random.below(count(letters))]);
      }
      text +=
          '"' + replace_all(cells[i], "\"", "\"\"") + '"' + (i % 3 == 2 ? '\n' : ",;\t"[trial % 3]);
    }
    const Sheet sheet = parse_csv(text, "f.csv");
    ASSERT_EQ(sheet.columns(), 3) << text;
    for (int i = 0; i < count(cells); ++i) ASSERT_EQ(sheet.cell(i / 3, i % 3), cells[i]);
  }
}

TEST(Csv, ACommaIsDecimalOnlyWhereTheTableShowsIt) {
  EXPECT_EQ(parse_csv("1,250;0,5", "f.csv").number(0, 0), 1.25);
  EXPECT_THAT(error_from([] { static_cast<void>(parse_csv("1,250;7", "f.csv").number(0, 0)); }),
              testing::StartsWith("f.csv:1:1: the comma in '1,250' is ambiguous"));
}

TEST(Tables, ADamagedOneGivesValuesOrAnErrorWithItsName) {
  const std::array<std::string, 2> tables{
      "KES\nname,W (g/m2),B (gf*cm2/cm),,G "
      "(gf/cm/deg)\n,,warp,weft,\na,150,0.03,0.02,0.5\nb,90,0.01,0.01,0.4\n",
      "strain (%);warp force (N/m);weft load (N/m)\n0;0;0\n1;20;9\n2;70;20\n1;9;5\n"};
  Random random(2);
  for (int trial = 0; trial < 4000; ++trial) {
    std::string text = tables[trial % 2];
    for (int edit = random.below(3); edit >= 0; --edit) {
      text.replace(random.below(count(text)), random.below(6), 1, text[random.below(count(text))]);
    }
    const std::string error = error_from([&] {
      std::vector<std::string> warnings;
      LabRecord record;
      Sheet sheet = parse_csv(text, "f.csv");
      const TitleBlock title = take_title_block(sheet, warnings);
      if (read_value_table(sheet, title, "", warnings).empty()) {
        read_curve_table(sheet, record, warnings);
      }
    });
    ASSERT_THAT(error, testing::AnyOf("no error", testing::StartsWith("f.csv:"))) << text;
  }
}

}  // namespace
}  // namespace muslin
