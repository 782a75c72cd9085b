#pragma once

#include <string_view>

#include "formats/checkpoint/checkpoint.hpp"

namespace muslin {

/// From the fields of format 1, which format 2 has too. They do not say their time or their solver,
/// so the time is 0, and frictions and memory are taken to be the accurate solver's.
Checkpoint migrate_format_1(std::string_view fields);

}  // namespace muslin
