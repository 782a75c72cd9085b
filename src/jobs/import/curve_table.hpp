#pragma once

#include "fabric/lab_record.hpp"
#include "formats/tables/sheet.hpp"

namespace muslin {

/// Adds the curves of a table in which each column of strain is followed by its columns of force.
/// Returns false if it is no such table.
bool read_curve_table(const Sheet& sheet, LabRecord& record, std::vector<std::string>& warnings);

}  // namespace muslin
