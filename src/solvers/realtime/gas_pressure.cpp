#include "solvers/realtime/gas_pressure.hpp"

namespace muslin {

GasPressure::GasPressure(const Model& model, const std::vector<int>& particles_of)
    : states(model.chambers.size()), gravity_(model.gravity), chambers_(model.chambers) {
  if (chambers_.empty()) return;
  points_.resize(particles_of.size());
  areas_.resize(particles_of.size());
  std::vector<Triangle> triangles;
  for (const Triangle& triangle : model.mesh.triangles) {
    triangles.push_back(gather(particles_of, triangle));
  }
  for (Chamber& chamber : chambers_) chamber.enclose(triangles);
}

void GasPressure::push(double end_time, float step, double air_density, Particles& particles) {
  for (int index = 0; index < count(chambers_); ++index) {
    const Chamber& chamber = chambers_[index];
    const std::vector<int>& own = chamber.enclosure.vertices;
    for (const int i : own) points_[i] = widened(particles.positions[i]);
    const double volume = chamber.enclosure.volume(points_, areas_);
    const PressureLaw law = pressure_law(chamber, states[index], volume, points_, end_time, step);

    double growth = 0;    // Of the volume in this step, without the gas.
    double yielding = 0;  // The same for each pascal.
    Vec3 middle;
    for (const int i : own) {
      growth += step * dot(areas_[i], widened(particles.velocities[i]));
      yielding += square(step) * particles.inverse_masses[i] * dot(areas_[i], areas_[i]);
      middle += points_[i] / count(own);
    }
    const double pressure = law.at(volume + growth) / (1 + law.stiffness * yielding);
    states[index] = {pressure, volume + growth + yielding * pressure};

    const Vec3 rise = buoyancy(chamber, air_density, gravity_);
    for (const int i : own) {
      const double here = pressure + dot(rise, points_[i] - middle);
      const Float3 update = narrowed(step * particles.inverse_masses[i] * here * areas_[i]);
      particles.velocities[i] = particles.velocities[i] + update;
      particles.ends[i] = particles.positions[i] + step * particles.velocities[i];
    }
  }
}

}  // namespace muslin
