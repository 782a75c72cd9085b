// The rules are those of UsdGeomBasisCurves and UsdGeomNurbsCurves.
#include "formats/curves/usd_spline.hpp"
#include <algorithm>
#include "base/math.hpp"
#include "geometry/curves.hpp"

namespace muslin {
namespace {

using Basis = UsdSpline::Basis;
using Wrap = UsdSpline::Wrap;
using Weights = std::vector<std::pair<int, double>>;

constexpr int steps_in_segment = 6;

/// A pinned B-spline or Catmull-Rom curve has one more control point beyond each end.
bool has_phantoms(const UsdSpline& spline) {
  return spline.wrap == Wrap::pinned &&
         (spline.basis == Basis::bspline || spline.basis == Basis::catmull_rom);
}

int segments_of(const UsdSpline& spline, int points) {
  if (spline.basis == Basis::nurbs) return points - spline.order + 1;
  const int stride = spline.basis == Basis::bezier ? 3 : 1;
  if (spline.wrap == Wrap::periodic) return points / stride;
  if (spline.basis == Basis::linear || has_phantoms(spline)) return points - 1;
  return points < 4 ? 0 : (points - 4) / stride + 1;
}

std::array<double, 4> cubic_weights(Basis basis, double t) {
  const double s = 1 - t;
  if (basis == Basis::catmull_rom) return catmull_rom(t);
  if (basis == Basis::bezier) return {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
  return {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6,
          t * t * t / 6};
}

/// By the recurrence of Cox and de Boor.
Weights nurbs_weights(const UsdSpline& spline, int segment, double t) {
  const int span = segment + spline.order - 1;
  const double u = (1 - t) * spline.knots[span] + t * spline.knots[span + 1];
  Weights weights{{segment, 1}};
  for (int degree = 1; degree < spline.order; ++degree) {
    double carried = 0;
    for (int i = 0; i < degree; ++i) {
      const double before = u - spline.knots[span + 1 + i - degree];
      const double after = spline.knots[span + 1 + i] - u;
      const double share = weights[i].second / (before + after);
      weights[i].second = carried + after * share;
      carried = before * share;
    }
    weights.emplace_back(segment + degree, carried);
  }
  return weights;
}

Weights weights_at(const UsdSpline& spline, int points, int segment, double t) {
  if (spline.basis == Basis::nurbs) return nurbs_weights(spline, segment, t);
  if (spline.basis == Basis::linear) return {{segment, 1 - t}, {(segment + 1) % points, t}};
  int index =
      (spline.basis == Basis::bezier ? 3 * segment : segment) - (has_phantoms(spline) ? 1 : 0);
  Weights weights;
  for (const double weight : cubic_weights(spline.basis, t)) {
    const int end = std::clamp(index, 0, points - 1);
    if (index == end || spline.wrap == Wrap::periodic) {
      weights.emplace_back(index % points, weight);
    } else {  // A phantom is the mirror image of the end's neighbour.
      weights.insert(weights.end(), {{end, 2 * weight}, {2 * end - index, -weight}});
    }
    ++index;
  }
  return weights;
}

}  // namespace

int UsdSpline::varying_size(int points) const {
  return std::max(segments_of(*this, points), 0) + (wrap == Wrap::periodic ? 0 : 1);
}

std::vector<UsdSpline::Sample> UsdSpline::samples(int points) const {
  const int segments = segments_of(*this, points);
  const int steps = basis == Basis::linear ? 1 : steps_in_segment;
  std::vector<Sample> result;
  for (int segment = 0; segment < segments; ++segment) {
    if (basis == Basis::nurbs && !(knots[segment + order - 1] < knots[segment + order])) continue;
    for (int step = result.empty() ? 0 : 1; step <= steps; ++step) {
      const double t = 1.0 * step / steps;
      result.push_back({weights_at(*this, points, segment, t), (segment + t) / segments});
    }
  }
  return result;
}

}  // namespace muslin
