#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/solid_search.hpp"
#include "model/tearing/torn_model.hpp"
#include "solvers/accurate/direct_solver.hpp"
#include "solvers/accurate/integrator.hpp"
#include "solvers/accurate/pinches.hpp"
#include "solvers/interface/stillness.hpp"

namespace muslin {

/// A point of a collider that has left its animation.
struct Dent : Pinch {
  Vec3 offset;
};

/// What the accurate solver carries from one step to the next, besides the physical state.
struct AccurateMemory {
  /// From bytes(), from their history alone, or from none, as at the start. Throws Error if they do
  /// not fit the model.
  static AccurateMemory of(std::string_view bytes, const Surfaces& surfaces, const State& state);

  [[nodiscard]] std::string bytes() const;

  /// The surfaces are as the split has left them.
  void follow(const Split& split, const Surfaces& surfaces);

  /// Takes the state's velocities for those of the last step too.
  void take_velocities(const State& state);

  /// The state has been carried by that motion.
  void carry(const Affine& motion, const Model& model);

  StepHistory history;
  int halvings = 0;               ///< Of the next step.
  std::vector<Contact> contacts;  ///< In order of their pairs, with their forces and their slip.
  bool may_be_tangled = true;
  std::vector<Dent> dents;
  DirectSolver::Memory elimination;
  Stillness stillness;
  std::vector<RigidState> earlier_rigids;   ///< One step ago.
  std::vector<SolidTouch> touches;          ///< Of rigids, those that bear a force.
  std::vector<std::pair<int, Vec3>> pulls;  ///< On holds, by their vertices, if they are measured.
};

/// Of a time step.
inline constexpr int most_halvings = 7;

}  // namespace muslin
