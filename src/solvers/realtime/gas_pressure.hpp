#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"
#include "solvers/realtime/hierarchy/hierarchy.hpp"

namespace muslin {

/// Gas is far stiffer than cloth, so each step solves for its pressure at the step's end.
class GasPressure {
 public:
  /// The triangles are the model's, with particles for corners.
  GasPressure(const Model& model, const std::vector<Triangle>& triangles);

  [[nodiscard]] bool is_empty() const { return chambers_.empty(); }

  /// Before a step: finds the chambers' volumes, and how the cloth answers a pressure.
  void measure(const Particles& particles, Hierarchy& hierarchy);

  /// The lift of a light gas.
  void add_buoyancy(Run run, double air_density, std::span<Float3> forces) const;

  /// After it: adds what the pressure would have done.
  void push(double end_time, float step, Particles& particles);

  std::vector<GasState> states;  ///< By chamber.

 private:
  Vec3 gravity_;
  std::vector<Chamber> chambers_;
  std::vector<double> volumes_;
  std::vector<Vec3> middles_;

  // By particle.
  std::vector<int> chambers_of_;  // -1 for none.
  std::vector<Vec3> points_;
  std::vector<Vec3> areas_;        // The volume's gradient.
  std::vector<Float3> responses_;  // The acceleration for each pascal.
};

}  // namespace muslin
