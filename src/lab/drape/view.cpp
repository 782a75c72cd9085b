#include "lab/drape/view.hpp"
#include <algorithm>
#include "base/solve.hpp"
#include "base/statistics.hpp"
#include "geometry/polygon.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

Vec3 ray_through(Vec2 pixel, Vec2 centre, double focal) {
  return {(pixel.x - centre.x) / focal, (pixel.y - centre.y) / focal, 1};
}

std::array<Vec3, 2> level_axes(Vec3 down) {
  const Vec3 right = normalized(reject({1, 0, 0}, down));
  return {right, cross(right, down)};
}

/// A plane is its normal over its distance from the camera.
struct PlaneFit {
  double focal = 0;
  Vec3 plane;
  double misfit = INFINITY;  // The sum of squared relative errors, of sides and diagonals.
};

PlaneFit fit_plane(std::span<const Marker> markers, const MarkerScene& scene, double focal,
                   Vec3 plane) {
  constexpr std::array<std::array<int, 2>, 6> chords{
      {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}, {1, 3}}};
  PlaneFit fit{focal};
  for (int iteration = 0; iteration < 20; ++iteration) {  // Gauss-Newton, lightly damped.
    Mat3 normal = scaling(1e-4 / dot(plane, plane));
    Vec3 downhill;
    fit = {focal, plane, 0};
    for (int i = 0; i < count(markers) * count(chords); ++i) {
      const auto corner = [&](int end) {
        const Vec3 ray =
            ray_through(markers[i / 6].corners[chords[i % 6][end]], scene.size / 2, focal);
        return ray / dot(plane, ray);
      };
      const Vec3 a = corner(0);
      const Vec3 b = corner(1);
      const double miss = std::log(norm(b - a) / (scene.side * (i % 6 < 4 ? 1 : std::sqrt(2.0))));
      const Vec3 slope = (dot(b - a, a) * a - dot(b - a, b) * b) / dot(b - a, b - a);
      normal = normal + outer(slope, slope);
      downhill += -miss * slope;
      fit.misfit += square(miss);
    }
    plane += solved(normal, downhill);
  }
  return fit;
}

/// A small square looks the same when it leans either way, so the search starts from each side.
PlaneFit best_plane(std::span<const Marker> markers, const MarkerScene& scene, double focal) {
  const double distance = focal * scene.side / mean(markers, [](const Marker& marker) {
                            return std::sqrt(std::abs(signed_area(marker.corners)));
                          });
  PlaneFit best;
  for (const Vec2 lean : {Vec2{0.3, 0}, Vec2{-0.3, 0}, Vec2{0, 0.3}, Vec2{0, -0.3}}) {
    const PlaneFit fit = fit_plane(markers, scene, focal, Vec3{lean.x, lean.y, 1} / distance);
    if (fit.misfit < best.misfit) best = fit;
  }
  return best;
}

View view_of(const PlaneFit& fit, const MarkerScene& scene) {
  return {scene.size / 2, fit.focal, normalized(fit.plane),
          1 / norm(fit.plane) - scene.disc_height};
}

}  // namespace

View View::overhead(Vec2 size, double scale, std::optional<double> height) {
  constexpr double far_away = 1e6;
  return {.centre = size / 2,
          .focal = height.value_or(far_away) / scale,
          .height = height.value_or(far_away)};
}

Vec2 View::place_of(Vec2 pixel) const {
  const Vec3 ray = ray_through(pixel, centre, focal);
  const auto [right, up] = level_axes(down);
  return height / dot(ray, down) * Vec2{dot(ray, right), dot(ray, up)};
}

Vec2 View::pixel_of(Vec2 place) const {
  const auto [right, up] = level_axes(down);
  const Vec3 point = height * down + place.x * right + place.y * up;
  return centre + focal / point.z * Vec2{point.x, point.y};
}

std::vector<Vec2> View::places_of(std::vector<Vec2> pixels) const {
  for (Vec2& point : pixels) point = place_of(point);
  return pixels;
}

double View::tilt() const { return std::acos(std::min(down.z, 1.0)); }

View view_from_markers(std::span<const Marker> markers, const MarkerScene& scene) {
  // Phones have about 26 mm over a diagonal of 43 mm. A tilted view tells more.
  const double likeliest = scene.focal.value_or(0.6 * norm(scene.size));
  const double leeway = scene.focal ? 0.02 : 0.4;
  std::vector<PlaneFit> fits;
  for (int step = -40; step <= 40; ++step) {
    fits.push_back(best_plane(markers, scene, likeliest * std::exp(leeway * step / 10)));
  }
  const int lengths = 6 * count(markers);
  const double least = std::ranges::min(fits, {}, &PlaneFit::misfit).misfit / lengths;
  if (!(least < square(0.03))) throw Error("the markers are not equal squares on one flat sheet");

  // Paper is never quite flat, so the errors of a sheet count as those of only two markers.
  const double noise = std::max(least, square(5e-4)) * lengths / 12;
  const auto surprise = [&](const PlaneFit& fit) {
    const double height = view_of(fit, scene).height;
    if (!(height > 0)) return HUGE_VAL;
    return fit.misfit / noise + square(std::log(fit.focal / likeliest) / leeway) +
           square(std::log(height / scene.camera_height.value_or(height)) / 0.03);
  };
  const PlaneFit best = std::ranges::min(fits, {}, surprise);
  if (!std::isfinite(surprise(best))) throw Error("the disc's height puts it above the camera");
  View view = view_of(best, scene);
  const auto scale_of = [](const View& own) { return own.height / own.focal / own.down.z; };
  double doubt = 0;
  for (const PlaneFit& fit : fits) {
    if (surprise(fit) > surprise(best) + 1) continue;
    doubt = std::max(doubt, std::abs(std::log(scale_of(view_of(fit, scene)) / scale_of(view))));
  }
  constexpr double of_print_and_lens = 0.005;
  view.error = std::hypot(doubt, of_print_and_lens, std::sqrt(least) + 0.02 / count(markers));
  for (const Marker& marker : markers) {
    for (const Vec2 corner : marker.corners) {
      view.paper.push_back(lerp(centroid(marker.corners), corner, 1.25));
    }
  }
  return view;
}

}  // namespace muslin
