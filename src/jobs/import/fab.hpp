#pragma once

#include "formats/tables/json_value.hpp"
#include "jobs/import/imported.hpp"

namespace muslin {

/// From the physics file of a U3M: the raw tests of Browzwear's Fabric Analyzer, and the values
/// that its software made of them. What `fabric` already has is kept.
Imported read_fab(const JsonValue& root, Fabric fabric, std::vector<std::string>& warnings);

}  // namespace muslin
