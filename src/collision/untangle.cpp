#include "collision/untangle.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "geometry/triangle.hpp"

namespace muslin {
namespace {

/// One Jacobi pass: moves each point by the mean of the shifts that would open its contacts.
void open_gaps(const Surfaces& surfaces, const std::vector<Contact>& remedies,
               std::vector<Vec3>& points) {
  std::vector<Vec3> shifts(surfaces.cloth_points);
  std::vector<double> shares(surfaces.cloth_points);
  for (const Contact& remedy : remedies) {
    const double needed = remedy.range - gap_of(remedy, points);
    double mobility = 0;
    for (int i = 0; i < 4; ++i) {
      mobility += surfaces.is_cloth(remedy.pair.points[i]) ? std::abs(remedy.weights[i]) : 0;
    }
    for (int i = 0; i < 4 && needed > 0; ++i) {
      const int point = remedy.pair.points[i];
      if (!surfaces.is_cloth(point)) continue;
      shifts[point] += remedy.weights[i] * needed / mobility * remedy.normal;
      shares[point] += std::abs(remedy.weights[i]);
    }
  }
  for (int point = 0; point < surfaces.cloth_points; ++point) {
    if (shares[point] > 0) points[point] += shifts[point] / std::max(shares[point], 0.25);
  }
}

/// Cloth that starts well within its gap of a collider would jump. With no gap at all it has no
/// side yet, and is put outside.
void lift_off_colliders(const Surfaces& surfaces, PairSearch& pairs, std::vector<Vec3>& points) {
  if (surfaces.cloth_points == count(points)) return;
  pairs.fit(points, points, 0);
  parallel_for(surfaces.cloth_points, 256, [&](int point) {
    const Contact nearest = nearest_collider(surfaces, pairs, points, point);
    const double gap = gap_of(nearest, points);
    if (gap > -0.1 * nearest.range && gap < 0.8 * nearest.range) {
      points[point] += (nearest.range - gap) * nearest.normal;
    }
  });
}

/// Which way the edge must move to shorten the curve along which two sheets cross (Volino and
/// Magnenat-Thalmann 2006). `around` has the triangles at the edge's first end.
Vec3 shortening_direction(const Mesh& mesh, const std::vector<Vec3>& points,
                          const Crossing& crossing, const std::vector<int>& around) {
  const Vec3 normal = area_vector(gather(points, mesh.triangles[crossing.triangle]));
  const Vec3 edge = points[crossing.ends[1]] - points[crossing.ends[0]];
  Vec3 sum;
  for (const int triangle : around) {
    if (std::ranges::count(mesh.triangles[triangle], crossing.ends[1]) == 0) continue;
    const auto corners = gather(points, mesh.triangles[triangle]);
    const Vec3 line = cross(normal, area_vector(corners));
    const Vec3 inward = reject(centre(corners) - crossing.place, normalized(edge));
    const Vec3 along = std::copysign(1.0, dot(line, inward)) * normalized(line);
    sum += along - dot(edge, along) / dot(edge, normal) * normal;
  }
  return std::isfinite(norm(sum)) ? sum / std::hypot(norm(sum), 1.0) : Vec3{};
}

/// Slides crossings within cloth toward a hem, or shrinks their loops, by a small step.
void shorten_crossings(const Surfaces& surfaces, const std::vector<Crossing>& crossings,
                       std::vector<Vec3>& points) {
  const auto around = triangles_at(surfaces.mesh);
  std::vector<Vec3> shifts(surfaces.cloth_points);
  for (const Crossing& crossing : crossings) {
    const Triangle& corners = surfaces.mesh.triangles[crossing.triangle];
    if (!surfaces.is_cloth(std::max(crossing.ends[0], corners[0]))) continue;
    const Vec3 shift =
        surfaces.materials[corners[0]].gap *
        shortening_direction(surfaces.mesh, points, crossing, around[crossing.ends[0]]);
    const auto [a, b] = crossing.ends;
    const double along = norm(crossing.place - points[a]) / norm(points[b] - points[a]);
    shifts[a] += (1 - along) * shift;
    shifts[b] += along * shift;
    for (int i = 0; i < 3; ++i) shifts[corners[i]] += -crossing.weights[i] * shift;
  }
  for (int point = 0; point < surfaces.cloth_points; ++point) points[point] += shifts[point];
}

}  // namespace

std::vector<Crossing> untangle(const Surfaces& surfaces, std::vector<Vec3>& points) {
  // Pulling back by the shortest way is quick but can go round in circles, so the slow and sure
  // way takes over for cloth that crosses itself.
  constexpr int quick_rounds = 3;
  constexpr int most_rounds = 400;
  PairSearch pairs(surfaces);
  lift_off_colliders(surfaces, pairs, points);
  std::vector<Vec3> trial = points;
  std::vector<Crossing> fewest;
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<Exemption> exemptions(surfaces.cloth_points);
    Tangles tangles = find_tangles(surfaces, pairs, trial, exemptions);
    if (round == 0 || tangles.crossings.size() < fewest.size()) {
      fewest = tangles.crossings;
      points = trial;
    }
    if (fewest.empty()) break;
    if (round >= quick_rounds) {
      std::erase_if(tangles.remedies, [&](const Contact& remedy) {
        return surfaces.is_cloth(std::ranges::max(remedy.pair.points));
      });
      shorten_crossings(surfaces, tangles.crossings, trial);
    }
    open_gaps(surfaces, tangles.remedies, trial);
  }
  return fewest;
}

}  // namespace muslin
