#pragma once

#include <span>
#include <utility>
#include <vector>

#include "physics/shell/shell.hpp"
#include "physics/term.hpp"

namespace muslin {

/// The shell's stretch, shear and bending. They share one pass over the triangles.
class ElasticTerm : public Term {
 public:
  /// Keeps a reference to the shell. The first Hessian takes its stress from the `assumed` strains;
  /// none means no stress.
  explicit ElasticTerm(const Shell& shell, Strains assumed = {});

  /// Starts anew, and keeps the room that it has.
  void assume(Strains assumed) { assumed_ = std::move(assumed); }

  [[nodiscard]] double energy(const Pose& pose) const override;
  void differentiate(const Pose& pose, double regularisation, Derivatives& sum) override;
  void add_second_order(const std::vector<double>& step, const Pose& ahead,
                        std::span<double> forces) override;
  void follow(const Pose& from, const NewtonMove& move) override;

 private:
  const Shell& shell_;
  Strains assumed_;
  Shell::Linearisation linear_;
  Strains by_step_;  // After the last step, to first order.
  Strains excess_;   // Its true strains, less those.
};

}  // namespace muslin
