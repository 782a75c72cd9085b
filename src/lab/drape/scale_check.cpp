#include "lab/drape/scale_check.hpp"
#include <fmt/core.h>
#include <algorithm>
#include "base/math.hpp"
#include "geometry/polygon.hpp"
#include "image/circle.hpp"
#include "lab/drape/rig.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr std::string_view advice =
    "check the scale, which must hold at the height of the disc, and the sizes of the specimen and "
    "the disc";

std::string in_cm(double length) { return format_quantity(length, "cm", 3); }

/// In the plane of the disc, m.
double diameter_of(const Circle& circle, const View& view) {
  constexpr int corners = 360;
  std::vector<Vec2> pixels(corners);
  for (int i = 0; i < corners; ++i) {
    pixels[i] = circle.centre + circle.radius * direction_at(2 * pi * i / corners);
  }
  return 2 * std::sqrt(std::abs(signed_area(view.places_of(pixels))) / pi);
}

}  // namespace

void check_against_specimen(std::span<const Vec2> hem, const Rig& rig, Drape& drape) {
  constexpr double rounding = 0.01;  // An outline is found to about a pixel.
  constexpr double leeway = 0.05;    // For a rough cut, loose threads and stretch.
  const auto [narrowest, widest] = caliper_widths(hem);
  const double width = std::min(rig.specimen, rig.specimen_length.value_or(rig.specimen));
  const std::string too_wide = fmt::format(
      "at this scale the outline is at least {} wide, but the flat specimen only {}; {}",
      in_cm(narrowest), in_cm(width), advice);
  if (narrowest > (1 + leeway) * width) throw Error(too_wide);
  if (const double length = 2 * farthest_reach(rig); widest > (1 + leeway) * length) {
    throw Error(
        fmt::format("at this scale the outline is {} across, but the flat specimen at most {}; {}",
                    in_cm(widest), in_cm(length), advice));
  }
  if (narrowest < (1 - leeway) * rig.disc) {
    throw Error(
        fmt::format("at this scale the outline is only {} wide, but the disc under it {}; {}",
                    in_cm(narrowest), in_cm(rig.disc), advice));
  }
  if (narrowest > (1 + rounding) * width) drape.warnings.push_back(too_wide);
}

void check_against_disc(const Image& photo, std::span<const Vec2> outline, const View& view,
                        const Rig& rig, Drape& drape) {
  // Thick cloth is lit well beyond the rim, so a light circle tells the disc's size only roughly.
  constexpr double lit_top_error = 0.04;
  const std::optional<Circle> dark = disc_within(photo, outline);
  const std::optional<Circle> circle = dark ? dark : disc_within(inverted(photo), outline);
  if (!circle) return;
  const double diameter = diameter_of(*circle, view);
  const double miss = std::abs(std::log(diameter / rig.disc));
  const double deviation = std::hypot(dark ? covered_disc_error : lit_top_error, drape.scale_error);
  const std::string message =
      fmt::format("at this scale the disc that shows through is {} across, and not {}; {}",
                  in_cm(diameter), in_cm(rig.disc), advice);
  // Thick cloth blurs the rim far more than is usual, so a miss of a few deviations only widens the
  // error.
  if (miss > 5 * deviation) {
    throw Error(message + ". If that circle is only a print, give a --mask");
  }
  if (miss <= 2 * deviation) return;
  drape.warnings.push_back(message);
  drape.scale_error = miss;
}

}  // namespace muslin
