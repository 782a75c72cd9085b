#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solvers/realtime/carrier/carried_stepper.hpp"

namespace muslin {

/// Moves cloth by short explicit steps over a hierarchy of meshes. One of its step()s holds many of
/// those, and lasts a 60th of a second at most. Unless the forces are measured, it allocates
/// nothing.
class RealtimeSolver : public ClothSolver {
 public:
  RealtimeSolver(const Forcing& forcing, const State& state, std::string_view memory,
                 const SolverSettings& settings);

  double step(const Forcing& forcing, double done, State& state, FrameReport& report) override;
  void update(State& state) const override { stepper_->update(state); }
  void copy_positions(const State& state, std::span<Float3> positions) const override;
  [[nodiscard]] StrainTrust strain_trust() const override;
  void follow(const Split& split, const Forcing& forcing, double time, const State& state) override;
  [[nodiscard]] std::string memory() const override { return to_bytes(stepper_->memory()); }
  [[nodiscard]] std::vector<std::string> warnings() const override;
  [[nodiscard]] std::vector<Mesh> coarse_meshes() const override;

 private:
  void start(const Forcing& forcing, double time, const State& state, const RealtimeMemory& memory);
  void relax_prestrain(const Forcing& forcing, const State& start);

  SolverSettings settings_;
  std::optional<CarriedStepper> stepper_;
  std::vector<Vec3> colliders_;
  std::vector<Hold> holds_;
};

}  // namespace muslin
