#pragma once

#include <string>
#include "muslin/drape.hpp"

namespace muslin {

enum class Paper { a4, letter };

/// A PDF with a page of markers, and a page with a quarter of the specimen to cut around. Throws
/// Error if that does not fit the paper.
std::string print_sheets(const Rig& rig, Paper paper);

}  // namespace muslin
