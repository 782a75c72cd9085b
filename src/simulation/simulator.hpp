#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/floats.hpp"
#include "simulation/diagnostics.hpp"
#include "simulation/jumps.hpp"
#include "solvers/interface/cloth_solver.hpp"

namespace muslin {

/// All that changes in a Simulator. One with the same model and settings goes on from it with the
/// same bits.
struct SimulatorSnapshot {
  State state;
  std::string solver_memory;  ///< It may be left out.
  Controls controls;          ///< Of the last frame.
  ContactForces forces;       ///< Likewise, if the settings ask for them.
  Diagnostics diagnostics;
};

/// The one loop that moves cloth through time, in either solver.
class Simulator {
 public:
  /// Throws Error if the start does not fit the model.
  Simulator(Model model, const SolverSettings& settings, SimulatorSnapshot start);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;

  /// Advances by one frame, of the settings' length or of that many seconds. Returns whether it met
  /// its tolerance, with nothing crossed. If all that holds the cloth jumps, the cloth is carried.
  bool advance(const Controls& controls, std::optional<double> seconds = std::nullopt);

  /// It is brought up to date when it is asked for. The reference lasts, but its values do not.
  const State& state();

  [[nodiscard]] int frame() const { return now_.state.frame; }
  [[nodiscard]] const Model& whole_model() const { return whole_; }
  [[nodiscard]] const Model& model() const { return torn_->now(); }  ///< With its tears.
  [[nodiscard]] const ClothSolver& solver() const { return *solver_; }
  [[nodiscard]] const ContactForces& forces() const { return now_.forces; }
  [[nodiscard]] const Diagnostics& diagnostics() const { return now_.diagnostics; }

  /// The solver's, and those of the frames so far.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Those of the state, which may cost less than all of it.
  [[nodiscard]] const std::vector<Vec3>& positions() const { return now_.state.pose.positions; }

  [[nodiscard]] const std::vector<Vec3>& velocities() const { return now_.state.velocities; }
  [[nodiscard]] const Rips& rips() const { return now_.state.rips; }
  [[nodiscard]] const std::vector<RigidState>& rigids() const { return now_.state.rigids; }

  /// Those of all colliders, with the rigids where they are.
  [[nodiscard]] std::vector<Vec3> collider_points() const;

  /// The same, for drawing. There must be room for each vertex.
  void copy_positions(std::span<Float3> positions) const {
    std::ranges::transform(now_.state.pose.positions, positions.begin(), narrowed);
  }

  [[nodiscard]] std::vector<Mesh> coarse_meshes() const {
    return solver_->coarse_meshes(now_.state);
  }

  /// What is prescribed at the present time. It lasts until the simulator changes.
  [[nodiscard]] Forcing forcing() const { return forcing_of(model(), now_); }

  [[nodiscard]] SimulatorSnapshot save();

  /// Throws Error, and changes nothing, if the snapshot does not fit the model.
  void restore(SimulatorSnapshot snapshot);

  /// Goes on from the physical state with a model of the same cloth, such as one with another
  /// fabric or a further collider.
  void change_model(Model model);

  /// Takes away all velocity.
  void halt() {
    stop(now_.state);
    solver_->take_velocities(now_.state);
  }

  /// The rigids must stay where they are.
  void set_velocities(std::vector<Vec3> velocities, std::vector<RigidState> rigids) {
    now_.state.rigids = std::move(rigids);
    now_.state.velocities = std::move(velocities);
    solver_->take_velocities(now_.state);
  }

  /// Moves everything by a rigid motion that nothing feels.
  void carry(const Affine& motion);

  /// Along edges through those vertices. Returns whether that opened anything.
  bool cut(std::span<const int> vertices);

 private:
  [[nodiscard]] Forcing forcing_of(const Model& torn, const SimulatorSnapshot& snapshot) const;
  void complete_last_controls(const Controls& next);
  void carry_state(const Affine& motion);
  std::optional<Controls> follow_jump(const Controls& next, const Frame& span);

  Model whole_;
  SolverSettings settings_;
  SimulatorSnapshot now_;   // Without the solver's memory.
  bool is_behind_ = false;  // The state, after the solver's last steps.
  std::unique_ptr<TornModel> torn_;
  std::unique_ptr<ClothSolver> solver_;
  std::array<Anchors, 2> anchors_;  // Room for those at both ends of a frame.
};

}  // namespace muslin
