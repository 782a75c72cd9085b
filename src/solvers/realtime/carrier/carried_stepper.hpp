#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solvers/interface/cloth_solver.hpp"
#include "solvers/realtime/carrier/curved_surface.hpp"
#include "solvers/realtime/stepper.hpp"

namespace muslin {

/// A Stepper that moves a coarser carrier where the cloth allows it, and places the cloth on that.
/// Vertices are numbered as in the model.
class CarriedStepper {
 public:
  /// The cloth starts still, where the surfaces have it, and is likely to be held so. Keeps a
  /// reference to the model.
  CarriedStepper(const Model& model, const SolverSettings& settings, std::span<const Hold> holds);

  /// Makes ready for other holds now, rather than in the first frame with them.
  void prepare(std::span<const Hold> holds);

  // As in Stepper.
  void load(const State& state, const RealtimeMemory& memory, std::span<const Vec3> colliders);
  void update(State& state) const;
  [[nodiscard]] RealtimeMemory memory() const;

  /// Throws if the motion has left the range of numbers.
  FrameReport advance(Drive drive);

  [[nodiscard]] std::span<const Float3> positions() const {
    return carrier_ ? carried_ : stepper_->positions();
  }

  /// Of the carrier, if there is one.
  [[nodiscard]] const Stepper& stepper() const { return *stepper_; }
  [[nodiscard]] bool is_carried() const { return carrier_.has_value(); }

 private:
  std::span<const Hold> carrier_holds(std::span<const Hold> holds);

  std::optional<Carrier> carrier_;
  std::optional<Stepper> stepper_;
  std::optional<CurvedSurface> surface_;
  std::vector<Float3> carried_;  // The model's positions, if it has a carrier.
  std::vector<Hold> carrier_holds_;
  std::vector<char> is_held_;  // By carrier vertex.
};

}  // namespace muslin
