#pragma once

#include <string>

#include "muslin/progress.hpp"

namespace muslin::cli {

/// Draws a bar on stderr, which vanishes with the last copy of the result. Where stderr is not a
/// terminal, it writes a line every few seconds.
Progress progress_bar(const std::string& label);

}  // namespace muslin::cli
