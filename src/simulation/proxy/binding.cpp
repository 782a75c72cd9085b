#include "simulation/proxy/binding.hpp"

#include "base/parallel.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

constexpr int grain = 2048;

/// Two edges, and the unit normal if there is one.
std::array<Vec3, 3> axes_of(const std::array<Vec3, 3>& corners) {
  const Vec3 area = area_vector(corners);
  return {corners[1] - corners[0], corners[2] - corners[0],
          norm(area) > 0 ? normalized(area) : area};
}

}  // namespace

Binding::Binding(const Model& fine) : proxy_(*fine.proxy), areas_(proxy_.start.size()) {
  for (const Triangle& triangle : proxy_.mesh.triangles) {
    const auto [a, b, normal] = axes_of(gather(proxy_.start, triangle));
    duals_.push_back({{0.5 * cross(b, normal), 0.5 * cross(normal, a), 0.5 * cross(a, b)}});
    for (const int corner : triangle) areas_[corner] += norm(duals_.back()[2]);
  }
  const std::vector<Vec3> feet = interpolated(proxy_.start);
  for (int vertex = 0; vertex < fine.vertices(); ++vertex) {
    const Vec3 offset = fine.surfaces.mesh.positions[vertex] - feet[vertex];
    std::array<Vec3, 3> arms = gather(proxy_.start, proxy_.ties[vertex].corners);
    for (Vec3& arm : arms) arm = (feet[vertex] - arm) / 2 + offset;
    arms_.push_back(arms);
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
  for (const auto& [corners, weights] : proxy_.ties)
    fine.push_back(blend(gather(values, corners), weights));
  return fine;
}

std::vector<Vec3> Binding::carried(const std::vector<Vec3>& coarse) const {
  const std::vector<Mat3> turns = gradients(coarse);
  std::vector<Vec3> fine(arms_.size());
  parallel_for(count(fine), grain, [&](int vertex) {
    const auto& [corners, weights] = proxy_.ties[vertex];
    for (int i = 0; i < 3; ++i) {
      fine[vertex] += weights[i] * (coarse[corners[i]] + turns[corners[i]] * arms_[vertex][i]);
    }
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
