#include "physics/drag.hpp"

#include <cmath>

#include "geometry/triangle.hpp"
#include "physics/drag_law.hpp"

namespace muslin {

DragTerm::DragTerm(const Model& model, const State& start, const ImplicitStep& step, const Air& air,
                   double end_time)
    : step_(step),
      winds_(wind_at(air, start.pose.positions, end_time)),
      resistances_(winds_.size()) {
  const DragLaw law(air.density);
  for (int index = 0; index < count(model.rest); ++index) {
    const Triangle& triangle = model.mesh.triangles[index];
    const Vec3 area = area_vector(gather(start.pose.positions, triangle));
    if (!std::isnormal(norm(area))) continue;
    const Mat3 per_flow =
        law.normal / norm(area) * outer(area, area) + scaling(law.skin * norm(area));
    const RestTriangle& rest = model.rest[index];
    for (int i = 0; i < 3; ++i) {
      const int vertex = triangle[i];
      const double speed = norm(winds_[vertex] - start.velocities[vertex]);
      resistances_[vertex] =
          resistances_[vertex] + speed * rest.corner_areas[i] / rest.area * per_flow;
    }
  }
}

// This is Rayleigh's dissipation function, times the step's reach.
double DragTerm::energy(const Pose& pose) const {
  double power = 0;
  for (int i = 0; i < count(winds_); ++i) {
    const Vec3 flow = winds_[i] - step_.velocity_at(i, pose.positions[i]);
    power += dot(flow, resistances_[i] * flow);
  }
  return power * step_.reach / 2;
}

void DragTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  sum.energy += energy(pose);
  for (int i = 0; i < count(winds_); ++i) {
    const Vec3 flow = winds_[i] - step_.velocity_at(i, pose.positions[i]);
    add_to_position(sum.gradient, i, -1 * (resistances_[i] * flow));
    sum.hessian.vertices[i] = sum.hessian.vertices[i] + 1 / step_.reach * resistances_[i];
  }
}

}  // namespace muslin
