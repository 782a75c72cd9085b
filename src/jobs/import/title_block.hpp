#pragma once

#include <optional>
#include "formats/tables/sheet.hpp"

namespace muslin {

/// What the rows above a table say of its fabric, as labels and values: "Sample:", "Poplin 40s".
struct TitleBlock {
  std::string name;
  std::optional<double> weight;     ///< kg/m2
  std::optional<double> thickness;  ///< m
};

/// Makes those rows the sheet's titles, so that they are not taken for part of its table.
TitleBlock take_title_block(Sheet& sheet, std::vector<std::string>& warnings);

}  // namespace muslin
