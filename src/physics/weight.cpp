#include "physics/weight.hpp"

#include <tuple>
#include <utility>

#include "base/statistics.hpp"

namespace muslin {

WeightTerm::WeightTerm(const Model& model, std::vector<Vec3> positions, double air_density)
    : origins_(std::move(positions)) {
  for (const double mass : model.masses) forces_.push_back(mass * model.gravity);
  for (const Chamber& chamber : model.chambers) {
    const std::vector<int>& vertices = chamber.enclosure.vertices;
    const Vec3 rise = buoyancy(chamber, air_density, model.gravity);
    std::vector<Vec3> areas(origins_.size());
    std::ignore = chamber.enclosure.volume(origins_, areas);
    const double middle = mean(vertices, [&](int vertex) { return dot(rise, origins_[vertex]); });
    for (const int vertex : vertices) {
      forces_[vertex] += (dot(rise, origins_[vertex]) - middle) * areas[vertex];
    }
  }
}

double WeightTerm::energy(const Pose& pose) const {
  double work = 0;
  for (int i = 0; i < count(forces_); ++i) work += dot(forces_[i], pose.positions[i] - origins_[i]);
  return -work;
}

void WeightTerm::differentiate(const Pose& pose, double /*regularisation*/, Derivatives& sum) {
  sum.energy += energy(pose);
  for (int i = 0; i < count(forces_); ++i) add_to_position(sum.gradient, i, -1 * forces_[i]);
}

}  // namespace muslin
