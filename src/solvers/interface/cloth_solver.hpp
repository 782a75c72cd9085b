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
  Solver solver = Solver::accurate;
  double frame_time = 1.0 / 60;  ///< The usual length of a frame, s.
  RealtimeSettings realtime;
  bool measures_forces = false;    ///< Of contact; that takes the realtime solver some time.
  double longest_step = 1.0 / 48;  ///< Of the accurate solver, s: half a frame of film.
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

  /// Completes the state and the report, after the frame's last step and tear.
  virtual void finish_frame(const Forcing& /*forcing*/, State& /*state*/, FrameReport& /*report*/) {
  }

  /// A solver may leave the directors and the friction between yarns behind in step(). This brings
  /// them up to date.
  virtual void update(State& /*state*/) const {}

  /// Forgets any motion that it remembers, since the state has been given other velocities.
  virtual void take_velocities(const State& state) = 0;

  /// Goes on from a state that has been carried by that motion. The forcing is that of its time.
  virtual void carry(const Affine& motion, const Forcing& forcing, const State& state) = 0;

  /// Goes on, at that time, with the forcing's model and the state as a tear has left them.
  virtual void follow(const Split& split, const Forcing& forcing, double time,
                      const State& state) = 0;

  /// Its private state. A solver that is made with it goes on with the same bits, and one that is
  /// made without goes on within its tolerance.
  [[nodiscard]] virtual std::string memory() const = 0;

  /// Where it cannot be true to the model.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

  /// Any coarser copies of the cloth that it works on, as they lie in that state.
  [[nodiscard]] virtual std::vector<Mesh> coarse_meshes(const State& /*state*/) const { return {}; }

  /// The size below which it slows the cloth's motions, m; 0 if it has none.
  [[nodiscard]] virtual double finest_motion() const { return 0; }
};

}  // namespace muslin
