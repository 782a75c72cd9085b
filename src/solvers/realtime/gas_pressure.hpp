#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"
#include "solvers/realtime/particles.hpp"

namespace muslin {

/// Pushes the particles of each chamber with its gas. The pressure is implicit in the volume, so
/// the gas may be as stiff as it likes.
class GasPressure {
 public:
  /// `particles_of` is by the model's vertices.
  GasPressure(const Model& model, const std::vector<int>& particles_of);

  /// Changes the velocities, and where they lead, for a step that ends at that time.
  void push(double end_time, float step, double air_density, Particles& particles);

  std::vector<GasState> states;

 private:
  Vec3 gravity_;
  std::vector<Chamber> chambers_;  // Of particles.
  std::vector<Vec3> points_;
  std::vector<Vec3> areas_;  // The volume's gradient.
};

}  // namespace muslin
