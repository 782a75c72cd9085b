#include "simulation/proxy/binding.hpp"

#include <utility>

#include "base/parallel.hpp"
#include "geometry/triangle.hpp"
#include "model/pose.hpp"

namespace muslin {
namespace {

constexpr int grain = 2048;

/// Two edges, and the unit normal if there is one.
std::array<Vec3, 3> axes_of(const std::array<Vec3, 3>& corners) {
  const Vec3 area = area_vector(corners);
  return {corners[1] - corners[0], corners[2] - corners[0],
          norm(area) > 0 ? normalized(area) : area};
}

Smoother blur_for(const Model& fine) {
  constexpr double width = 0.35;  // Of the proxy's spacing.
  constexpr int most_passes = 16;
  std::vector<double> widths;
  for (const auto& [corners, weights] : fine.proxy->ties) {
    widths.push_back(width * blend(gather(fine.proxy->coarseness, corners), weights));
  }
  return {fine.mesh, widths, most_passes};
}

}  // namespace

Binding::Binding(const Model& fine)
    : proxy_(*fine.proxy),
      blur_(blur_for(fine)),
      areas_(proxy_.start.size()),
      normals_(pose_of({.positions = proxy_.start, .triangles = proxy_.mesh.triangles}).directors) {
  for (const Triangle& triangle : proxy_.mesh.triangles) {
    const auto [a, b, normal] = axes_of(gather(proxy_.start, triangle));
    duals_.push_back({{0.5 * cross(b, normal), 0.5 * cross(normal, a), 0.5 * cross(a, b)}});
    for (const int corner : triangle) areas_[corner] += norm(duals_.back()[2]);
  }
  for (const Vec3 place : surface(proxy_.start, gradients(proxy_.start))) {
    details_.push_back(fine.surfaces.mesh.positions[details_.size()] - place);
  }
}

std::vector<Mat3> Binding::gradients(const std::vector<Vec3>& coarse) const {
  std::vector<Mat3> means(coarse.size());
  for (int index = 0; index < count(duals_); ++index) {
    const Triangle& triangle = proxy_.mesh.triangles[index];
    const auto [a, b, normal] = axes_of(gather(coarse, triangle));
    const Mat3& dual = duals_[index];
    const Mat3 own = outer(a, dual[0]) + outer(b, dual[1]) + outer(normal, dual[2]);
    for (const int corner : triangle) {
      if (areas_[corner] > 0) means[corner] = means[corner] + 1 / areas_[corner] * own;
    }
  }
  return means;
}

std::vector<Vec3> Binding::interpolated(const std::vector<Vec3>& values) const {
  std::vector<Vec3> fine;
  fine.reserve(proxy_.ties.size());
  for (const auto& [corners, weights] : proxy_.ties) {
    fine.push_back(blend(gather(values, corners), weights));
  }
  return fine;
}

// A mean normal is short at a sharp crease, so the bulge fades there.
std::vector<Vec3> Binding::surface(const std::vector<Vec3>& coarse,
                                   const std::vector<Mat3>& turns) const {
  std::vector<Vec3> normals(coarse.size());
  for (int i = 0; i < count(coarse); ++i) normals[i] = turns[i] * normals_[i];
  std::vector<Vec3> fine = interpolated(coarse);
  parallel_for(count(fine), grain, [&](int vertex) {
    const auto& [corners, weights] = proxy_.ties[vertex];
    const Vec3 foot = fine[vertex];
    for (int i = 0; i < 3; ++i) {
      const Vec3 normal = normals[corners[i]];
      fine[vertex] += weights[i] / 2 * dot(coarse[corners[i]] - foot, normal) * normal;
    }
  });
  return blur_(std::move(fine));
}

std::vector<Vec3> Binding::carried(const std::vector<Vec3>& coarse) const {
  const std::vector<Mat3> turns = gradients(coarse);
  std::vector<Vec3> fine = surface(coarse, turns);
  parallel_for(count(fine), grain, [&](int vertex) {
    const auto& [corners, weights] = proxy_.ties[vertex];
    for (int i = 0; i < 3; ++i) fine[vertex] += weights[i] * (turns[corners[i]] * details_[vertex]);
  });
  return fine;
}

// Each vertex of the proxy keeps its offset from its source, turned as the proxy there has.
std::vector<Vec3> Binding::carrier_of(const std::vector<Vec3>& fine,
                                      const std::vector<Vec3>& start) const {
  const std::vector<Vec3> sources = picked(fine, proxy_.sources);
  std::vector<Vec3> coarse = sources;
  constexpr int iterations = 3;
  for (int done = 0; done < iterations; ++done) {
    const std::vector<Mat3> turns = gradients(coarse);
    for (int i = 0; i < count(coarse); ++i) {
      coarse[i] = sources[i] + turns[i] * (proxy_.start[i] - start[proxy_.sources[i]]);
    }
  }
  return coarse;
}

}  // namespace muslin
