#include "fabric/curve_fit.hpp"

#include <algorithm>
#include <utility>

#include "base/statistics.hpp"
#include "fabric/kes.hpp"
#include "fabric/shapes.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

constexpr int most_pieces = 14;
constexpr double least_slope = 0.005;  // Of the secant. Noise must not leave a piece limp.

/// Sorted by strain, with the negative side turned over onto the positive.
struct Branches {
  std::vector<Vec2> out;
  std::vector<Vec2> back;
};

/// The legs that reach the largest strain or leave it; the loops before them lie within.
Branches branches_of(int mode, std::span<const Vec2> points) {
  const auto size_of = [&](Vec2 point) {
    return mode < mode::shear ? std::max(point.x, 0.0) : std::abs(point.x);
  };
  const double largest = size_of(std::ranges::max(points, {}, size_of));
  const double noise = 0.02 * largest;
  Branches branches;
  const auto add_leg = [&](int from, int to) {
    if (std::max(size_of(points[from]), size_of(points[to])) < 0.9 * largest) return;
    for (const Vec2 point : points.subspan(from, to - from + 1)) {
      if (size_of(point) == 0) continue;
      const bool outward = (points[to].x - points[from].x) * point.x > 0;
      (outward ? branches.out : branches.back).push_back(std::copysign(1.0, point.x) * point);
    }
  };
  int start = 0;
  int farthest = 0;
  for (int i = 1; i < count(points); ++i) {
    const double reach = points[farthest].x - points[start].x;
    const double onward = (points[i].x - points[farthest].x) * std::copysign(1.0, reach);
    if (onward > 0 || std::abs(reach) <= noise) {
      farthest = i;
    } else if (onward < -noise) {
      add_leg(start, farthest);
      start = std::exchange(farthest, i);
    }
  }
  add_leg(start, farthest);
  std::ranges::stable_sort(branches.out, {}, &Vec2::x);
  std::ranges::stable_sort(branches.back, {}, &Vec2::x);
  // The force relaxes while the clamps turn, which is no part of the way out.
  const auto strongest = std::ranges::max_element(branches.out, {}, &Vec2::y);
  if (strongest != branches.out.end() && strongest->x > 0.9 * largest) {
    branches.out.erase(strongest + 1, branches.out.end());
  }
  return branches;
}

/// The intercept and the slope, by least squares.
Vec2 line_through(std::span<const Vec2> points) {
  const Vec2 centre{mean(points, &Vec2::x), mean(points, &Vec2::y)};
  const double spread = scatter(points, &Vec2::x) / count(points);
  const double covariance =
      mean(points, [&](Vec2 point) { return (point.x - centre.x) * (point.y - centre.y); });
  const double slope = spread > 1e-12 * square(centre.x) ? covariance / spread : 0;
  return {centre.y - slope * centre.x, slope};
}

/// From a line through the points nearby, or else through the neighbours on both sides.
double force_near(std::span<const Vec2> branch, double strain, double radius) {
  auto first = std::ranges::lower_bound(branch, strain - radius, {}, &Vec2::x);
  auto end = std::ranges::upper_bound(branch, strain + radius, {}, &Vec2::x);
  if (first != branch.begin() && (first == end || first->x > strain)) --first;
  if (end != branch.end() && (first == end || std::prev(end)->x < strain)) ++end;
  const Vec2 line = line_through({first, end});
  return line.x + line.y * strain;
}

/// Strains of points that lie evenly along the curve as it is plotted.
std::vector<double> knots_of(std::span<const Vec2> out, Vec2 peak) {
  std::vector<double> knots;
  double highest = 0;
  int passed = 0;
  for (const Vec2 point : out) {
    highest = std::clamp(point.y / peak.y, highest, 1.0);
    const int piece = static_cast<int>(most_pieces * (point.x / peak.x + highest) / 2);
    const double last = knots.empty() ? 0 : knots.back();
    if (piece <= passed || piece >= most_pieces - 1 ||
        std::min(point.x - last, peak.x - point.x) < 0.005 * peak.x) {
      continue;
    }
    knots.push_back(point.x);
    passed = piece;
  }
  knots.push_back(peak.x);
  return knots;
}

Law elastic_law(std::vector<Vec2> out, double friction) {
  for (Vec2& point : out) point.y -= friction;
  const Vec2 peak{out.back().x, force_near(out, out.back().x, 0.02 * out.back().x)};
  if (peak.y <= 0) throw Error("its force must grow with its strain, and have the same sign");
  std::vector<Vec2> points;
  Vec2 last;
  for (const double knot : knots_of(out, peak)) {
    const double least = last.y + least_slope * (knot - last.x) * peak.y / peak.x;
    last = points.emplace_back(
        Vec2{knot, std::max(force_near(out, knot, (knot - last.x) / 3), least)});
  }
  return law_through(points);
}

/// The loop's width is twice the friction, plus the loss of the elastic force.
Law loop_law(int mode, Branches branches) {
  const double largest = branches.out.back().x;
  std::vector<Vec2> widths;  // By the force on the way out.
  constexpr int samples = 12;
  for (int i = 1; i <= samples && !branches.back.empty(); ++i) {
    const double strain = 0.6 * largest * i / samples;
    if (strain < slip_of(mode) || strain < branches.back[0].x) continue;
    const double out = force_near(branches.out, strain, 0.03 * largest);
    widths.push_back({out, out - force_near(branches.back, strain, 0.03 * largest)});
  }
  if (widths.empty()) return elastic_law(branches.out, 0);
  const double loss = std::clamp(line_through(widths).y, 0.0, 0.95);
  const double friction = std::max(
      mean(widths, [&](Vec2 width) { return width.y - loss * width.x; }) / (2 - loss), 0.0);
  std::erase_if(branches.out, [&](Vec2 point) { return point.x < slip_of(mode); });
  Law law = elastic_law(branches.out, friction);
  law.friction = friction;
  law.grip = friction / slip_of(mode);
  law.loss = loss;
  return law;
}

double area_under(std::span<const Vec2> branch) {
  double area = 0;
  for (int i = 1; i < count(branch); ++i) {
    area += (branch[i].x - branch[i - 1].x) * std::max((branch[i].y + branch[i - 1].y) / 2, 0.0);
  }
  return area;
}

}  // namespace

Response fit_curve(int mode, std::span<const Vec2> points) {
  const Branches branches = points.empty() ? Branches() : branches_of(mode, points);
  if (branches.out.size() < 2) throw Error("it needs at least two points on its way out from zero");
  const double largest = branches.out.back().x;
  if (mode < mode::shear) {
    Law law = elastic_law(branches.out, 0);
    if (!branches.back.empty() && branches.back[0].x < 0.7 * largest) {
      law = with_resilience(law, largest, area_under(branches.back) / area_under(branches.out));
    }
    return {law, elastic_force(law, largest) / largest, "the secant of its curve"};
  }
  const Law law = loop_law(mode, branches);
  const auto [from, to] = mode == mode::shear ? Vec2{kes::small_angle, kes::slope_angle}
                                              : Vec2{kes::small_curvature, kes::large_curvature};
  return {law, (elastic_force(law, to) - elastic_force(law, from)) / (to - from),
          "its curve's slope, where KES takes it"};
}

}  // namespace muslin
