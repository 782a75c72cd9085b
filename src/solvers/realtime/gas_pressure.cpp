#include "solvers/realtime/gas_pressure.hpp"

namespace muslin {

GasPressure::GasPressure(const Model& model, const std::vector<Triangle>& triangles)
    : gravity_(model.gravity),
      chambers_(model.chambers),
      volumes_(chambers_.size()),
      middles_(chambers_.size()) {
  if (is_empty()) return;
  chambers_of_.resize(model.vertices(), -1);
  points_.resize(model.vertices());
  areas_.resize(model.vertices());
  responses_.resize(model.vertices());
  for (int index = 0; index < count(chambers_); ++index) {
    chambers_[index].enclose(triangles);
    for (const int i : chambers_[index].enclosure.vertices) chambers_of_[i] = index;
  }
}

// Chambers are separate pieces of cloth, so one solve serves them all.
void GasPressure::measure(const Particles& particles, Hierarchy& hierarchy) {
  share_out(count(chambers_), [&](int index) {
    const Enclosure& enclosure = chambers_[index].enclosure;
    Vec3 sum;
    for (const int i : enclosure.vertices) {
      sum += points_[i] = widened(particles.bases[i]) + widened(particles.offsets[i]);
    }
    middles_[index] = sum / count(enclosure.vertices);
    volumes_[index] = enclosure.volume(points_, areas_);
  });
  const std::span<Float3> values = hierarchy.values();
  hierarchy.accelerate(
      [&](int index) {
        const Run run(index, particles.cloth);
        for (int i = run.first; i < run.end; ++i) values[i] = narrowed(areas_[i]);
      },
      [&](int index) {
        const Run run(index, particles.cloth);
        for (int i = run.first; i < run.end; ++i) {
          responses_[i] = particles.is_pinned[i] ? Float3{} : values[i];
        }
      });
}

void GasPressure::add_buoyancy(Run run, double air_density, std::span<Float3> forces) const {
  for (int i = run.first; i < run.end; ++i) {
    const int index = chambers_of_[i];
    if (index < 0 || !chambers_[index].gas.density) continue;
    const Vec3 rise = buoyancy(chambers_[index], air_density, gravity_);
    forces[i] = forces[i] + narrowed(dot(rise, points_[i] - middles_[index]) * areas_[i]);
  }
}

void GasPressure::push(double end_time, float step, Particles& particles) {
  share_out(count(chambers_), [&](int index) {
    const std::vector<int>& own = chambers_[index].enclosure.vertices;
    const double volume = volumes_[index];
    const PressureLaw law =
        pressure_law(chambers_[index], states[index], volume, points_, end_time, step);
    double growth = 0;    // Of the volume in this step, without the gas.
    double yielding = 0;  // The same for each pascal.
    for (const int i : own) {
      growth += step * dot(areas_[i], widened(particles.velocities[i]));
      yielding += square(step) * dot(areas_[i], widened(responses_[i]));
    }
    const double pressure = law.at(volume + growth) / (1 + law.stiffness * yielding);
    states[index] = {pressure, volume + growth + yielding * pressure};
    for (const int i : own) {
      const Float3 change = static_cast<float>(step * pressure) * responses_[i];
      particles.velocities[i] = particles.velocities[i] + change;
      particles.offsets[i] = particles.offsets[i] + step * change;
    }
  });
}

}  // namespace muslin
