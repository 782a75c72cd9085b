#include "jobs/report/viewpoints.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

struct Bearing {
  Mat3 axes;
  double preference = 0;
};

/// A view from a little above is the easiest to read, so others must show far more to be taken.
std::vector<Bearing> bearings_around(Vec3 up) {
  constexpr int turns = 12;
  const auto [east, north] = perpendiculars(up);
  std::vector<Bearing> bearings;
  for (const auto& [degrees, preference] : {std::pair(12, 1.0), {50, 0.6}, {-30, 0.3}}) {
    const Vec2 tilt = direction_at(degrees * pi / 180);
    for (int turn = 0; turn < turns; ++turn) {
      const Vec2 round = direction_at(2 * pi * turn / turns);
      const Vec3 right = round.x * east + round.y * north;
      const Vec3 toward = tilt.x * cross(right, up) + tilt.y * up;
      bearings.push_back({{{right, cross(toward, right), toward}}, preference});
    }
  }
  return bearings;
}

/// The pixels of a small picture that show cloth within half its width of its centre. Those in the
/// middle count the most.
double cloth_in_sight(const Still& still, const Viewpoint& viewpoint) {
  constexpr int size = 24;
  const DepthMap map(still.mesh, viewpoint, size);
  double sum = 0;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const int index = map.at(x, y).triangle;
      if (index < 0 || !still.is_cloth(still.mesh.triangles[index][0])) continue;
      const Triangle& triangle = still.mesh.triangles[index];
      const Vec3 seen = blend(gather(still.mesh.positions, triangle), map.weights(triangle, x, y));
      sum += std::max(viewpoint.width / 2 - norm(seen - viewpoint.centre), 0.0);
    }
  }
  return sum;
}

Box3 subject_box(const Still& still, const Mat3& axes) {
  Box3 box;
  for (int point = 0; point < count(still.mesh.positions); ++point) {
    if (!still.is_scenery[point]) box = merged(box, box_around(axes * still.mesh.positions[point]));
  }
  return box;
}

Viewpoint whole_view(const Still& still, const Mat3& axes) {
  constexpr double margin = 1.08;
  const Box3 box = subject_box(still, axes);
  const Vec3 middle = centre(box);
  const Vec3 size = box.high - box.low;
  return {.centre = middle.x * axes[0] + middle.y * axes[1] + middle.z * axes[2],
          .axes = axes,
          .width = margin * std::max({size.x, size.y, size.z / 2}),
          .nearest = diagonal(box)};
}

}  // namespace

Viewpoints viewpoints_on(const Still& still, Vec3 place) {
  const double size = diagonal(subject_box(still, scaling(1)));
  const double close_width = size / 6;
  const std::vector<Bearing> bearings = bearings_around(still.up);
  std::vector<double> scores(bearings.size());
  parallel_for(count(bearings), 1, [&](int i) {
    scores[i] = bearings[i].preference *
                cloth_in_sight(still, {place, bearings[i].axes, close_width / 2, size});
  });
  const auto best = std::ranges::max_element(scores);
  const Mat3 axes = bearings[best - scores.begin()].axes;
  return {whole_view(still, axes), {place, axes, close_width, size}, *best / close_width};
}

}  // namespace muslin
