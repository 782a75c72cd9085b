#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "simulation/proxy/binding.hpp"
#include "simulation/proxy/lifter.hpp"
#include "solvers/interface/cloth_solver.hpp"

namespace muslin {

/// Lets another solver move a model's proxy, and carries the model's own vertices on that at the
/// end of each frame. The proxy's state is part of its memory.
class ProxySolver : public ClothSolver {
 public:
  using Maker = std::function<std::unique_ptr<ClothSolver>(
      const Forcing& forcing, const State& state, std::string_view memory)>;

  ProxySolver(const Forcing& forcing, const State& state, std::string_view memory,
              const Maker& make_solver);

  double step(const Forcing& forcing, double done, State& state, FrameReport& report) override;
  void finish_frame(const Forcing& forcing, State& state, FrameReport& report) override;
  void take_velocities(const State& state) override;
  void carry(const Affine& motion, const Forcing& forcing, const State& state) override;
  void follow(const Split& split, const Forcing& forcing, double time, const State& state) override;
  [[nodiscard]] std::string memory() const override;
  [[nodiscard]] std::vector<std::string> warnings() const override { return solver_->warnings(); }
  [[nodiscard]] std::vector<Mesh> coarse_meshes(const State& state) const override;
  [[nodiscard]] double finest_motion() const override { return solver_->finest_motion(); }

 private:
  void take_controls(const Forcing& forcing);
  [[nodiscard]] Forcing coarse_forcing(const Forcing& forcing) const;
  [[nodiscard]] State coarse_state(const State& state) const;

  const Model& fine_;
  Model model_;
  Binding binding_;
  Lifter lifter_;
  Controls before_;
  Controls controls_;
  State state_;
  std::unique_ptr<ClothSolver> solver_;
};

}  // namespace muslin
