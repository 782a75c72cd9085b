#include "simulation/jumps.hpp"

#include <Eigen/Dense>
#include <algorithm>

namespace muslin {

void Anchors::set(const Forcing& forcing, double share, std::span<const RigidState> rigids) {
  const double time = forcing.frame.time_at(share);
  forcing.colliders_at(time, colliders);
  // A pin counts as holding by the middle of a step, which is here the frame's end.
  forcing.holds_at(time, 2 * (time - forcing.frame.time_at(1)), colliders, rigids, holds);
}

bool is_jump(Vec3 from, Vec3 to, double seconds) {
  constexpr double fastest = 100;   // m/s: a racing car.
  constexpr double shortest = 0.5;  // m. In a very short step, jitter is faster than that.
  const Vec3 way = to - from;
  return dot(way, way) > square(std::max(fastest * seconds, shortest));
}

std::optional<Affine> jump_between(const Anchors& from, const Anchors& to, const Model& model,
                                   std::span<const Vec3> cloth, double seconds) {
  std::array<std::vector<Vec3>, 2> hosts;
  for (int i = 0; i < std::min(count(from.holds), count(to.holds)); ++i) {
    if (!is_jump(from.holds[i].target, to.holds[i].target, seconds)) return std::nullopt;
    hosts[0].push_back(from.holds[i].target);
    hosts[1].push_back(to.holds[i].target);
  }
  const Surfaces& surfaces = model.surfaces;
  const auto points_of = [&](const Anchors& anchors, int collider) {
    return surfaces.part_of(std::span(anchors.colliders), collider);
  };
  const auto jumps = [&](int collider) {
    return is_jump(points_of(from, collider)[0], points_of(to, collider)[0], seconds);
  };
  bool any_jumps = false;
  for (int i = 0; i < surfaces.colliders(); ++i) any_jumps = any_jumps || jumps(i);
  if (!any_jumps && hosts[0].empty()) return std::nullopt;

  const Box3 tight = bounds(cloth);
  const double margin = 2 * surfaces.widest_gap();
  const Box3 around = merged(box_around(tight.low, margin), box_around(tight.high, margin));
  for (int i = 0; i < surfaces.colliders(); ++i) {
    if (model.is_body(i) || surfaces.bodies[surfaces.cloths + i].shape.is<Plane>() ||
        !overlap(bounds(points_of(from, i)), around)) {
      continue;
    }
    if (!jumps(i) && to.holds.empty()) return std::nullopt;
    if (!jumps(i)) continue;
    std::ranges::copy(points_of(from, i), std::back_inserter(hosts[0]));
    std::ranges::copy(points_of(to, i), std::back_inserter(hosts[1]));
  }
  if (hosts[0].empty()) return std::nullopt;
  return fitted_motion(hosts[0], hosts[1], -1 * model.gravity);
}

Affine fitted_motion(std::span<const Vec3> from, std::span<const Vec3> to, Vec3 up) {
  std::array<Vec3, 2> middles;
  for (int i = 0; i < count(from); ++i) {
    middles[0] += from[i] / count(from);
    middles[1] += to[i] / count(from);
  }
  Mat3 sum{};
  double spread = 1e-6;  // m2
  for (int i = 0; i < count(from); ++i) {
    sum = sum + outer(to[i] - middles[1], from[i] - middles[0]);
    spread += square(norm(from[i] - middles[0]));
  }
  constexpr double hint = 1e-5;  // The weight of staying upright; its square, of not turning.
  if (up != Vec3{}) sum = sum + hint * spread * outer(normalized(up), normalized(up));
  sum = sum + scaling(square(hint) * spread);
  Eigen::Matrix3d matrix;
  for (int i = 0; i < 3; ++i) matrix.row(i) << sum[i].x, sum[i].y, sum[i].z;
  const Eigen::JacobiSVD<Eigen::Matrix3d> svd(matrix, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Eigen::Matrix3d left = svd.matrixU();
  left.col(2) *= std::copysign(1.0, left.determinant() * svd.matrixV().determinant());
  matrix = left * svd.matrixV().transpose();
  Mat3 turn;
  for (int i = 0; i < 3; ++i) turn[i] = {matrix(i, 0), matrix(i, 1), matrix(i, 2)};
  return {turn, middles[1] - turn * middles[0]};
}

}  // namespace muslin
