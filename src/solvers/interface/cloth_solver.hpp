#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/forcing.hpp"
#include "model/tearing/torn_model.hpp"
#include "muslin/solver.hpp"
#include "solvers/interface/frame_report.hpp"

namespace muslin {

/// What does not change during a run, besides the model.
struct SolverSettings {
  /// Dynamic relaxation finds a shape of rest in the realtime solver, by a drag on all motion.
  struct Relaxation {
    double drag_rate = 0;      ///< 1/s
    double damping_steps = 0;  ///< In place of the solver's own; see StepPlan.
  };

  Solver solver = Solver::accurate;
  double frame_time = 1.0 / 60;  ///< The usual length of a frame, s.
  RealtimeSettings realtime;
  std::optional<Relaxation> relaxation;
  bool measures_forces = false;  ///< Of contact; that takes the realtime solver some time.
};

/// A way to move cloth through time. A solver is made from the forcing at a state's time, that
/// state, and any memory(). It keeps a reference to the forcing's model.
class ClothSolver {
 public:
  virtual ~ClothSolver() = default;

  /// Takes one step, of a length that it chooses, from the share `done` of the forcing's frame.
  /// Returns the share that it reached, which is exactly 1 at the end. Cloth may tear between
  /// steps.
  virtual double step(const Forcing& forcing, double done, State& state, FrameReport& report) = 0;

  /// Completes the report, after the frame's last step and tear.
  virtual void finish_frame(const Forcing& /*forcing*/, const State& /*state*/,
                            FrameReport& /*report*/) {}

  /// A solver that works on a copy of its own may leave the state behind in step(). This brings
  /// the state up to date.
  virtual void update(State& /*state*/) const {}

  /// The present positions, which may cost less than update().
  virtual void copy_positions(const State& state, std::span<Float3> positions) const = 0;

  /// How far the strains of the present positions may be believed, in deciding what tears.
  [[nodiscard]] virtual StrainTrust strain_trust() const { return {}; }

  /// Goes on, at that time, with the forcing's model and the state as a tear has left them.
  virtual void follow(const Split& split, const Forcing& forcing, double time,
                      const State& state) = 0;

  /// Its private state. A solver that is made with it goes on with the same bits, and one that is
  /// made without goes on within its tolerance.
  [[nodiscard]] virtual std::string memory() const = 0;

  /// Where it cannot be true to the model.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

  /// Any coarser copies of the cloth that it works on, as they lie now.
  [[nodiscard]] virtual std::vector<Mesh> coarse_meshes() const { return {}; }
};

}  // namespace muslin
