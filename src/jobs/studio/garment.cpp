#include "jobs/studio/garment.hpp"
#include <fmt/core.h>
#include "base/place.hpp"
#include "model/quantities.hpp"
#include "yarn/unwrap.hpp"

namespace muslin {
namespace {

/// The mean distance of the given guides' points from the cloth.
double straying(const StitchLook& row, const Ground& ground) {
  if (row.guides.empty()) return 0;
  const Projector project(ground);
  double sum = 0;
  int points = 0;
  for (const Polyline& guide : row.guides) {
    for (const Vec3 point : guide) sum += norm(project(point).nearest - point);
    points += count(guide);
  }
  return sum / points;
}

void add_warnings(const std::string& name, const Weaving& weaving,
                  std::vector<std::string>& warnings) {
  const Ground& ground = weaving.ground;
  const double size = diagonal(bounds(ground.rest));
  if (const double bare = ground.bare_area / (ground.area + ground.bare_area); bare > 1e-4) {
    warnings.push_back(fmt::format("{}: {:.2g}% of its area has no usable UVs, and is left bare",
                                   name, 100 * bare));
  }
  for (const int row : weaving.stitches.empty_rows()) {
    warnings.push_back(fmt::format(
        "{}: [[stitches]] number {} finds nothing to follow that is as long as a stitch", name,
        row + 1));
  }
  for (int row = 0; row < count(weaving.look.stitches); ++row) {
    if (const double distance = straying(weaving.look.stitches[row], ground);
        distance > 0.03 * size) {
      warnings.push_back(
          fmt::format("{}: the guides of [[stitches]] number {} lie {} from it; they must be in "
                      "its units and its pose",
                      name, row + 1, format_quantity(distance, "cm", 2)));
    }
  }
}

}  // namespace

WeaveLook weave_look(const LookTable& root, const ClothSettings& settings,
                     std::vector<std::string>& warnings) {
  check_plausible("unit", settings.unit, quantities::extent);
  if (settings.fps) check_plausible("fps", *settings.fps, quantities::frame_rate);
  WeaveLook look = read_weave_look(root, settings.draft, settings.unit, warnings);
  look.seed = settings.seed;
  if (settings.density) {
    check_plausible("density", *settings.density, quantities::thread_density);
    for (ThreadLook& threads : look.threads) threads.density = settings.density;
  }
  return look;
}

Garment::Garment(const std::string& name, MeshFrames frames, WeaveLook look,
                 const ClothSettings& settings, std::vector<std::string>& warnings)
    : unit_(settings.unit), frames_(std::move(frames)) {
  with_place(name, [&] {
    PolyMesh last = frames_.last;
    if (settings.unwrap) {
      last.positions = frames_.rest;
      last = unwrapped(std::move(last));
    }
    last.positions = in_metres(frames_.last.positions);
    weaving_.emplace(std::move(look), last, in_metres(frames_.rest));
  });
  add_warnings(name, *weaving_, warnings);
}

std::vector<Vec3> Garment::in_metres(std::vector<Vec3> positions) const {
  for (Vec3& position : positions) position = unit_ * position;
  return positions;
}

}  // namespace muslin
