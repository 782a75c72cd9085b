#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/units.hpp"

namespace muslin {

/// Whether a word is a number or part of any unit, rather than a word of description.
bool is_of_a_unit(const std::string& word);

/// The size in SI of the unit that a heading's last words spell, however they are punctuated: from
/// "gf*cm2/cm" to "cNcm2_cm". Nothing, if they hold no unit. Throws Error if they hold one that is
/// not known for a quantity like this.
std::optional<double> unit_among(std::span<const std::string> words, const Quantity& quantity);

}  // namespace muslin
