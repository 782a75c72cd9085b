#include "lab/drape/rig.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/math.hpp"
#include "base/text.hpp"
#include "muslin/error.hpp"

namespace muslin {

double disc_area(const Rig& rig) { return pi * square(rig.disc / 2); }

double specimen_area(const Rig& rig) {
  return rig.specimen_length ? rig.specimen * *rig.specimen_length : pi * square(rig.specimen / 2);
}

double specimen_reach(const Rig& rig, double angle) {
  if (!rig.specimen_length) return rig.specimen / 2;
  const Vec2 direction = direction_at(angle);
  return 0.5 / std::max(std::abs(direction.x) / rig.specimen,
                        std::abs(direction.y) / *rig.specimen_length);
}

double farthest_reach(const Rig& rig) {
  return std::hypot(rig.specimen, rig.specimen_length.value_or(0)) / 2;
}

double overhang(const Rig& rig) { return std::sqrt(specimen_area(rig) / pi) - rig.disc / 2; }

void parse_specimen(std::string_view text, Rig& rig) {
  const std::string sizes = replace_all(replace_all(text, "×", "x"), "X", "x");
  const std::size_t by = sizes.find('x');
  if (by == std::string::npos) {
    rig.specimen = parse_quantity(sizes, quantities::rig_size);
    rig.specimen_length.reset();
    return;
  }
  std::string width = sizes.substr(0, by);
  const std::string length = sizes.substr(by + 1);
  constexpr std::string_view numerals = "0123456789., ";
  if (width.find_first_not_of(numerals) == std::string::npos) {
    width += length.substr(std::min(length.find_first_not_of(numerals), length.size()));
  }
  rig.specimen = parse_quantity(width, quantities::rig_size);
  rig.specimen_length = parse_quantity(length, quantities::rig_size);
}

std::string describe(const Rig& rig) {
  const std::string size = rig.specimen_length
                               ? fmt::format("{:g} x {}", 100 * rig.specimen,
                                             format_quantity(*rig.specimen_length, "cm"))
                               : format_quantity(rig.specimen, "cm");
  return fmt::format("{} specimen on a disc of {}", size, format_quantity(rig.disc, "cm"));
}

void check(const Rig& rig) {
  const double length = rig.specimen_length.value_or(rig.specimen);
  check_plausible("specimen", rig.specimen, quantities::rig_size);
  check_plausible("specimen", length, quantities::rig_size);
  check_plausible("disc", rig.disc, quantities::rig_size);
  constexpr double least_overhang = 1.02;
  if (std::min(rig.specimen, length) < least_overhang * rig.disc) {
    throw Error(
        fmt::format("a {} does not overhang it all round; check the size of both", describe(rig)));
  }
}

}  // namespace muslin
