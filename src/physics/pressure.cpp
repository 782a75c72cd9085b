#include "physics/pressure.hpp"

#include <algorithm>

namespace muslin {

double PressureTerm::energy(const Pose& pose) const {
  return law_.energy(chamber_.enclosure.volume(pose.positions));
}

GasState PressureTerm::state_at(const Pose& pose) const {
  const double volume = chamber_.enclosure.volume(pose.positions);
  return {law_.at(volume), volume};
}

void PressureTerm::differentiate(const Pose& pose, double regularisation, Derivatives& sum) {
  sum.energy += energy(pose);
  std::vector<Vec3> areas(pose.positions.size());
  volume_ = chamber_.enclosure.volume(pose.positions, areas);
  volume_gradient_.assign(sum.gradient.size(), 0);
  for (const int vertex : chamber_.enclosure.vertices) {
    add_to_position(volume_gradient_, vertex, areas[vertex]);
    add_to_position(sum.gradient, vertex, -law_.at(volume_) * areas[vertex]);
  }
  if (law_.stiffness != 0) sum.hessian.rank_ones.push_back({volume_gradient_, law_.stiffness});
  add_turning(pose.positions, indefinite_share(regularisation) * assumed_pressure_, sum.hessian);
}

// The pressure turns with the cloth. The volume's second derivative by the ends a and b of an edge
// is a cross product with the far corners. Measured from the edge's middle, each face's part is
// small and needs no origin.
void PressureTerm::add_turning(std::span<const Vec3> points, double pressure,
                               Hessian& hessian) const {
  for (int index = 0; index < count(chamber_.triangles); ++index) {
    const std::size_t triangle = chamber_.triangles[index];
    const Triangle& corners = mesh_.triangles[triangle];
    const double scale = (chamber_.inward[index] ? -pressure : pressure) / 6;
    for (int i = 0; i < 3; ++i) {
      const int a = next(i);
      const int b = previous(i);
      const Vec3 arm = (a > b ? scale : -scale) *
                       (points[corners[i]] - lerp(points[corners[a]], points[corners[b]], 0.5));
      const Mat3 crossing{{{{0, -arm.z, arm.y}, {arm.z, 0, -arm.x}, {-arm.y, arm.x, 0}}}};
      add_block(crossing, vertex_size * std::max(a, b), vertex_size * std::min(a, b),
                std::span(hessian.triangles).subspan(element_hessian_size * triangle));
    }
  }
}

void PressureTerm::add_second_order(const std::vector<double>& step, const Pose& ahead,
                                    std::span<double> forces) {
  const double excess =
      chamber_.enclosure.volume(ahead.positions) - volume_ - dot(volume_gradient_, step);
  for (int i = 0; i < count(forces); ++i) {
    forces[i] -= law_.stiffness * excess * volume_gradient_[i];
  }
}

void PressureTerm::follow(const Pose& /*from*/, const NewtonMove& move) {
  const double aim = law_.at(volume_ + dot(volume_gradient_, move.step));
  assumed_pressure_ = std::lerp(assumed_pressure_, aim, std::min(move.share * move.t, 1.0));
}

}  // namespace muslin
