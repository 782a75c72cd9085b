#include "lab/drape/photo.hpp"
#include <fmt/core.h>
#include <algorithm>
#include "base/statistics.hpp"
#include "geometry/polygon.hpp"
#include "image/enclose.hpp"
#include "image/segment.hpp"
#include "lab/drape/rig.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr int working_size = 800;  // px, at most.
constexpr double area_margin = 0.05;

bool has_colour(const Picture& picture) {
  return mean(picture.pixels, [](Rgb pixel) {
           return std::abs(pixel.r - pixel.g) + std::abs(pixel.b - pixel.g);
         }) > 0.015;
}

/// A specimen's outline surrounds its centroid. That of a lit field does not, where a specimen
/// joins it to a black border.
bool surrounds_its_centroid(std::span<const Vec2> outline) {
  return !outline.empty() &&
         std::ranges::min(farthest_crossings(outline, centroid(outline), 64)) > 0;
}

double widest_gap(std::span<const Vec2> a, std::span<const Vec2> b) {
  constexpr int angles = 256;
  const std::array radii{farthest_crossings(a, centroid(a), angles),
                         farthest_crossings(b, centroid(a), angles)};
  double widest = 0;
  for (int i = 0; i < angles; ++i) widest = std::max(widest, std::abs(radii[0][i] - radii[1][i]));
  return widest;
}

class Search {
 public:
  Search(const Rig& rig, const std::optional<View>& view) : rig_(rig), view_(view) {}

  /// In either polarity. Two shapes are a lit field around the specimen, or a specimen around a
  /// disc of another shade.
  std::optional<DarkShape> by_level(const Image& image) {
    std::vector shapes{find_dark_shape(image), find_dark_shape(inverted(image))};
    cut_shape_seen_ = std::ranges::any_of(shapes, &DarkShape::cut_shape_seen);
    std::erase_if(shapes,
                  [](const DarkShape& shape) { return !surrounds_its_centroid(shape.outline); });
    // Without a scale, only its being the smaller tells a specimen from a lit field.
    std::ranges::sort(shapes, {}, [&](const DarkShape& shape) {
      return (view_ ? -1 : 1) * area_of(shape.outline);
    });
    for (const DarkShape& shape : shapes) {
      if (shape.cut_shape_seen && is_disc(shape.outline)) fail_as_cut();
    }
    const auto found =
        std::ranges::find_if(shapes, [&](const DarkShape& shape) { return accept(shape.outline); });
    return found == shapes.end() ? std::nullopt : std::optional(*found);
  }

  std::optional<Outline> by_edges(const Photo& photo, const Photo* background) {
    std::vector<Vec2> clear = view_ ? view_->paper : std::vector<Vec2>();
    for (Vec2& point : clear) point = point / photo.factor;
    auto [shapes, cut_shape_seen] = find_enclosed_shapes(
        photo.small, background == nullptr ? nullptr : &background->small, clear);
    cut_shape_seen_ = cut_shape_seen_ || cut_shape_seen;
    for (EnclosedShape& shape : shapes) {
      for (Vec2& point : shape.outline) point = photo.factor * point;
    }
    std::erase_if(shapes, [&](const EnclosedShape& shape) {
      return !surrounds_its_centroid(shape.outline) || !accept(shape.outline);
    });
    if (shapes.empty()) return std::nullopt;
    const EnclosedShape& shape = shapes[0];
    Outline outline{shape.outline};
    if (shape.shadow > 0.1) outline.doubts.emplace_back("it may take in a shadow");
    if (shape.sheds_shadow) {
      outline.doubts.emplace_back("what seems to be a sharp shadow is left out");
    }
    if (shape.wavering > 0.04) outline.doubts.emplace_back("part of its edge is faint");
    if (cut_shape_seen) {
      outline.doubts.emplace_back("it, or something beside it, touches the frame");
    }
    return outline;
  }

  [[noreturn]] void fail() const {
    if (misfit_) refuse_scale(*misfit_);
    if (cut_shape_seen_) fail_as_cut();
    throw Error(
        "no specimen found; it needs a sharp edge against a plain field. A --background photo or a "
        "--mask helps");
  }

 private:
  [[noreturn]] static void fail_as_cut() {
    throw Error("the specimen is cut off by the frame; all of it must show, with a margin");
  }

  [[nodiscard]] double area_of(const std::vector<Vec2>& pixels) const {
    return std::abs(signed_area(view_ ? view_->places_of(pixels) : pixels));
  }

  [[nodiscard]] bool is_disc(const std::vector<Vec2>& pixels) const {
    return view_ && std::abs(area_of(pixels) / disc_area(rig_) - 1) < area_margin;
  }

  bool accept(const std::vector<Vec2>& pixels) {
    const double area = area_of(pixels);
    if (!view_ || (area >= (1 - area_margin) * disc_area(rig_) &&
                   area <= (1 + area_margin) * specimen_area(rig_))) {
      return true;
    }
    if (!misfit_ || area < area_of(*misfit_)) misfit_ = pixels;
    return false;
  }

  [[noreturn]] void refuse_scale(const std::vector<Vec2>& pixels) const {
    const double area = area_of(pixels);
    const double scale = std::sqrt(area / std::abs(signed_area(pixels)));
    const bool too_small = area < disc_area(rig_);
    const auto scale_for = [&](double wanted) {
      return format_quantity(1000 * scale * std::sqrt(wanted / area), "", 3);
    };
    throw Error(fmt::format(
        "at a scale of {} the outline covers {}, {} {}; for a {} the scale must lie between {} and "
        "{} mm/px",
        format_quantity(scale, "mm/px", 5), format_quantity(area, "cm2"),
        too_small ? "less than the disc's" : "more than the flat specimen's",
        format_quantity(too_small ? disc_area(rig_) : specimen_area(rig_), "cm2"), describe(rig_),
        scale_for(disc_area(rig_)), scale_for(specimen_area(rig_))));
  }

  const Rig& rig_;
  const std::optional<View>& view_;
  bool cut_shape_seen_ = false;
  std::optional<std::vector<Vec2>> misfit_;
};

}  // namespace

Photo::Photo(const ColourImage& image)
    : grey(luma(image)), factor(shrink_factor(grey, working_size)), small(shrunk(image, factor)) {}

Outline find_specimen(const Photo& photo, const Photo* background, const Rig& rig,
                      const std::optional<View>& view) {
  Search search(rig, view);
  const std::optional<DarkShape> dark =
      background == nullptr ? search.by_level(photo.grey) : std::nullopt;
  if (dark && dark->field_is_even && !has_colour(photo.small)) return {dark->outline};
  if (std::optional<Outline> outline = search.by_edges(photo, background)) {
    // Where the threshold and the edges find the same shape, the threshold gives the finer outline.
    if (dark && widest_gap(dark->outline, outline->pixels) < 3 * photo.factor) {
      outline->pixels = dark->outline;
    }
    return *outline;
  }
  if (!dark) search.fail();
  if (dark->field_is_even) return {dark->outline};
  return {dark->outline, {"the field around it is uneven"}};
}

}  // namespace muslin
