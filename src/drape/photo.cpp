#include "drape/photo.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/math.hpp"
#include "drape/rig.hpp"
#include "geometry/polygon.hpp"
#include "image/segment.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr double area_margin = 0.05;

double area_of(const DarkShape& shape, double scale) {
  return std::abs(signed_area(shape.outline)) * square(scale);
}

bool fits(double area, const Rig& rig) {
  return area >= (1 - area_margin) * disc_area(rig) &&
         area <= (1 + area_margin) * specimen_area(rig);
}

/// Whether a shape is just the disc, seen through a specimen that runs out of the frame.
bool is_disc_in_cut_specimen(const DarkShape& shape, double scale, const Rig& rig) {
  return shape.cut_shape_seen && std::abs(area_of(shape, scale) / disc_area(rig) - 1) < area_margin;
}

/// A specimen does. A lit field does not, where a specimen joins it to a black border.
bool surrounds_its_centroid(const DarkShape& shape) {
  if (shape.outline.empty()) return false;
  return std::ranges::min(farthest_crossings(shape.outline, centroid(shape.outline), 64)) > 0;
}

[[noreturn]] void refuse_scale(double area, double scale, const Rig& rig) {
  const bool too_small = area < disc_area(rig);
  const auto scale_for = [&](double wanted) {
    return format_quantity(1000 * scale * std::sqrt(wanted / area), "", 3);
  };
  throw Error(fmt::format(
      "at a scale of {} the outline covers {}, {} {}; for a {} the scale must lie between {} and "
      "{} mm/px",
      format_quantity(scale, "mm/px", 5), format_quantity(area, "cm2"),
      too_small ? "less than the disc's" : "more than the flat specimen's",
      format_quantity(too_small ? disc_area(rig) : specimen_area(rig), "cm2"), describe(rig),
      scale_for(disc_area(rig)), scale_for(specimen_area(rig))));
}

}  // namespace

std::vector<Vec2> in_metres(std::vector<Vec2> outline, double scale) {
  for (Vec2& point : outline) point = {scale * point.x, -scale * point.y};
  return outline;
}

std::vector<Vec2> find_specimen(const Photo& photo, const Rig& rig) {
  check(rig);
  std::vector shapes{find_dark_shape(photo.image), find_dark_shape(inverted(photo.image))};
  const bool cut_shape_seen = std::ranges::any_of(shapes, &DarkShape::cut_shape_seen);
  const bool only_disc_seen = std::ranges::any_of(shapes, [&](const DarkShape& shape) {
    return is_disc_in_cut_specimen(shape, photo.scale, rig);
  });
  std::erase_if(shapes, [](const DarkShape& shape) { return !surrounds_its_centroid(shape); });
  if (only_disc_seen || (shapes.empty() && cut_shape_seen)) {
    throw Error("the specimen is cut off by the frame; all of it must show, with a margin");
  }
  if (shapes.empty()) {
    throw Error(
        "no specimen found; it must be dark on a plain light field, or light on a dark one");
  }

  // Two shapes are a lit field around the specimen, or a specimen around a disc of another shade.
  const auto area = [&](const DarkShape& shape) { return area_of(shape, photo.scale); };
  std::ranges::sort(shapes, std::greater(), area);
  for (const DarkShape& shape : shapes) {
    if (fits(area(shape), rig)) return in_metres(shape.outline, photo.scale);
  }
  refuse_scale(area(shapes.back()), photo.scale, rig);
}

}  // namespace muslin
