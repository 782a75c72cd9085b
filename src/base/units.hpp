#pragma once

#include <limits>
#include <string>
#include <string_view>

namespace muslin {

/// A kind of measurement, and which values of it are plausible.
struct Quantity {
  std::string_view name;         ///< With its article, for messages.
  std::string_view si_unit;      ///< That of a bare number; empty for a pure number.
  std::string_view usual_units;  ///< Separated by spaces, the most usual first.
  double lowest = 0;             ///< SI
  double highest = 0;
  double lowest_bare = std::numeric_limits<double>::lowest();  ///< Less, without a unit, is a slip.
};

constexpr std::string_view usual_unit(const Quantity& quantity) {
  return quantity.usual_units.substr(0, quantity.usual_units.find(' '));
}

/// Reads "150 g/m2", "4.5oz/yd2" or a bare SI number, and returns it in SI. A scale in px/cm is
/// inverted to m/px. Throws Error if the unit is unknown or wrong, or the value implausible.
double parse_quantity(std::string_view text, const Quantity& quantity);

/// Throws Error, naming the value, if it is implausible.
void check_plausible(std::string_view name, double value, const Quantity& quantity);

/// In SI. The unit must be a known one.
double unit_size(std::string_view unit);

/// "150 g/m2", to that many significant digits.
std::string format_quantity(double value, std::string_view unit, int digits = 4);

/// Of the unit that a mesh is written in: m, dm, cm, mm, in or ft. Throws Error for any other.
double mesh_unit(std::string_view name);

}  // namespace muslin
