#include "lab/drape/survey.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "base/place.hpp"
#include "base/statistics.hpp"
#include "geometry/polygon.hpp"
#include "image/circle.hpp"
#include "lab/drape/hem.hpp"
#include "lab/drape/rig.hpp"
#include "lab/drape/scale_check.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

// Relative standard errors of a scale, by where it comes from.
constexpr double typed_error = 0.005;
constexpr double bare_disc_error = 0.005;

void check(const PhotoSettings& settings) {
  check(settings.rig);
  const auto check_given = [](std::string_view name, std::optional<double> value,
                              const Quantity& kind) {
    if (value) check_plausible(name, *value, kind);
  };
  check_given("scale", settings.scale, quantities::scale);
  check_given("scale error", settings.scale_error, quantities::scale_error);
  check_given("marker size", settings.marker_size, quantities::marker_size);
  check_given("disc height", settings.disc_height, quantities::disc_height);
  check_given("camera height", settings.camera_height, quantities::camera_height);
  if (settings.scale && settings.scale_from) {
    throw Error("give a scale or a photo for it, not both");
  }
}

void check_same_size(const Photo& photo, const std::optional<Photo>& other, std::string_view name) {
  if (!other || other->size() == photo.size()) return;
  throw Error(fmt::format("it has {} x {} pixels, but {} has {} x {}; they must be the same view",
                          photo.grey.width, photo.grey.height, name, other->grey.width,
                          other->grey.height));
}

bool is_own(const Marker& marker) {
  return marker.number >= first_own_marker && marker.number < first_own_marker + own_markers;
}

/// The deviation of an outline's radius, over its mean.
double unroundness(std::span<const Vec2> outline) {
  const std::vector<double> radii = farthest_crossings(outline, centroid(outline), 128);
  return deviation(radii, std::identity()) / mean(radii, std::identity());
}

void add_warnings(const Outline& outline, const Hem& hem, const Rig& rig, Drape& drape) {
  std::vector<std::string>& warnings = drape.warnings;
  if (!outline.doubts.empty()) {
    warnings.push_back(fmt::format("the outline is doubtful: {}; check it in a --report",
                                   fmt::join(outline.doubts, ", and ")));
  }
  if (drape.coefficient < 0 || drape.coefficient > 1) {
    warnings.push_back(fmt::format(
        "a drape coefficient of {:.3f} is outside 0 to 1; check the scale", drape.coefficient));
  } else if (drape.area < 1.03 * disc_area(rig) && drape.fold_depths.empty()) {
    warnings.emplace_back("the outline may be that of the disc alone");
  }
  if (hem.doubt > 0.02) {
    warnings.push_back(
        fmt::format("the disc hides part of the hem, so the coefficient may be off by {:.2f}; "
                    "photograph from higher, and from straight above",
                    hem.doubt));
  }
  if (drape.scale_error > 0.02) {
    warnings.push_back(fmt::format("its scale may be off by {:.0f}%", 100 * drape.scale_error));
  }
}

}  // namespace

Survey::Survey(PhotoSettings settings, Aids aids)
    : settings_(std::move(settings)), aids_(std::move(aids)) {
  check(settings_);
  if (!aids_.scale_from) return;
  with_place(*settings_.scale_from, [&] {
    shared_view_ = by_markers(*aids_.scale_from, shared_warnings_);
    if (!shared_view_) shared_view_ = by_bare_disc(*aids_.scale_from);
    shared_view_->paper.clear();  // The sheet may have lain where the specimen is.
  });
}

View Survey::overhead(const Photo& photo, double scale, double error) const {
  std::optional<double> height = settings_.camera_height;
  if (!height && photo.focal) height = *photo.focal * scale;
  View view = View::overhead(photo.size(), scale, height);
  view.error = error;
  return view;
}

std::optional<View> Survey::by_markers(const Photo& photo,
                                       std::vector<std::string>& warnings) const {
  std::vector<Marker> markers = find_markers(photo.grey);
  if (!settings_.marker_size) std::erase_if(markers, std::not_fn(is_own));
  if (markers.empty() && settings_.marker_size) {
    throw Error("no markers found; each must show whole, on white");
  }
  if (markers.empty()) return std::nullopt;
  if (!settings_.disc_height) {
    warnings.emplace_back(
        "the markers are taken to be level with the disc; if they lie lower, the result is too "
        "large: give --disc-height");
  }
  return view_from_markers(
      markers, {photo.size(), settings_.marker_size.value_or(own_marker_side),
                settings_.disc_height.value_or(0), photo.focal, settings_.camera_height});
}

View Survey::by_bare_disc(const Photo& photo) const {
  const std::vector<Vec2> outline =
      find_specimen(photo, nullptr, settings_.rig, std::nullopt).pixels;
  if (unroundness(outline) > 0.02) {
    throw Error(
        "it shows no round disc from straight above; markers other than Muslin's need "
        "--marker-size");
  }
  return overhead(photo, std::sqrt(disc_area(settings_.rig) / std::abs(signed_area(outline))),
                  bare_disc_error);
}

Surveyed Survey::measure(const Photo& photo, const std::optional<Photo>& mask) const {
  check_same_size(photo, aids_.scale_from, "the photo for the scale");
  check_same_size(photo, aids_.background, "the background");
  check_same_size(photo, mask, "the mask");
  std::vector<std::string> warnings = shared_warnings_;
  std::optional<View> view = shared_view_;
  if (settings_.scale) view = overhead(photo, *settings_.scale, typed_error);
  if (photo.scale && (!view || settings_.scale == photo.scale)) {
    view = overhead(photo, *photo.scale, 0);
  }
  if (!view) view = by_markers(photo, warnings);
  const Outline outline =
      find_specimen(mask ? *mask : photo, aids_.background && !mask ? &*aids_.background : nullptr,
                    settings_.rig, view);
  const bool has_scale = view.has_value();
  if (!has_scale) {
    const std::optional<Circle> disc = disc_within(photo.grey, outline.pixels);
    if (!disc) {
      throw Error(
          "its scale is unknown; give one such as --scale 1.4mm/px, or a photo of the bare disc "
          "with "
          "--scale-from, or lay the markers of `muslin template` beside the disc");
    }
    view = overhead(photo, settings_.rig.disc / 2 / disc->radius, covered_disc_error);
    warnings.push_back(
        fmt::format("its scale of {} is from the disc that shows through; check the dashed circle "
                    "in a --report",
                    format_quantity(view->height / view->focal, "mm/px", 4)));
  }

  Surveyed result{.view = *view, .seen = view->places_of(outline.pixels)};
  const Hem hem = true_hem(result.seen, settings_.rig, view->height);
  result.drape = muslin::measure(hem.outline, settings_.rig);
  result.drape.scale_error = settings_.scale_error.value_or(view->error);
  result.drape.warnings = std::move(warnings);
  if (has_scale && view->error > 0 && !mask) {
    check_against_disc(photo.grey, outline.pixels, *view, settings_.rig, result.drape);
  }
  check_against_specimen(hem.outline, settings_.rig, result.drape);
  add_warnings(outline, hem, settings_.rig, result.drape);
  return result;
}

}  // namespace muslin
