#include "solvers/interface/frame_report.hpp"

namespace muslin {

ContactForces sum_forces(const Surfaces& surfaces, std::span<const Vec3> by_point) {
  ContactForces forces{{by_point.begin(), by_point.begin() + surfaces.cloth_points},
                       std::vector<Vec3>(surfaces.bodies.size())};
  for (int point = 0; point < count(by_point); ++point) {
    forces.by_body[surfaces.body_of[point]] += by_point[point];
  }
  return forces;
}

}  // namespace muslin
