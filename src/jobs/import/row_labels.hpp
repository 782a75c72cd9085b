#pragma once

#include "jobs/import/title_block.hpp"
#include "jobs/import/value_columns.hpp"

namespace muslin {

/// Whose values a row of a table holds. Rows of one fabric and one thread are replicates.
struct RowLabel {
  int row = 0;
  int fabric = 0;  ///< Counted from 0, in the order in which they first appear.
  std::string name;
  Grain thread = Grain::unstated;
  bool is_mean = false;  ///< Of the fabric's other rows, so it only stands in for what they lack.
};

struct RowLabels {
  std::vector<RowLabel> rows;  ///< Without totals, deviations and the like.
  std::optional<int> name_column;
  std::optional<int> replicate_column;
};

/// Of the rows that hold a number in one of the columns of values.
RowLabels label_rows(const Sheet& sheet, const Layout& layout, std::span<const ValueColumn> values,
                     const TitleBlock& title, std::vector<std::string>& warnings);

}  // namespace muslin
