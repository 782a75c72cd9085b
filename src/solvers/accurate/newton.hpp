#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/model.hpp"
#include "physics/term.hpp"
#include "solvers/accurate/linear_solver.hpp"

namespace muslin {

/// Lowers a sum of terms, step by step. See docs/theory.md.
class Newton {
 public:
  struct Settings {
    double largest_turn = 0;  ///< Of any edge or director in one step, rad.
    /// Inertia makes a time step's energy nearly convex. Then the regularisation stays at 1, so no
    /// factorisation is wasted, and the first length of a step that lowers the energy is taken.
    bool has_inertia = false;
  };
  struct Iterate {
    Pose pose;
    /// Blends the true Hessian (0) with one that has no compression and is positive definite (1).
    /// As in Levenberg's method, it also scales a mass term that holds back motions that meet no
    /// stiffness.
    double regularisation = 1;
  };
  struct Step {
    double longest_move = 0;    ///< Of the full Newton step, m.
    double mean_move = 0;       ///< Its root mean square by mass.
    double regularisation = 0;  ///< With which it was found.
  };

  /// Keeps references to the model, the terms and the solver, and to room for the derivatives.
  Newton(const Model& model, std::vector<Term*> terms, LinearSolver& solver,
         Derivatives& derivatives, Iterate start, Settings settings);

  /// Takes one step. One that is shorter than `negligible` is not expected to gain anything. Empty
  /// once `most_factorisations` have been made in all.
  std::optional<Step> step(double negligible, int most_factorisations);

  /// Points of colliders may join the pose, and be moved between steps.
  void add_point(Vec3 position) { iterate_.pose.positions.push_back(position); }
  void move_point(int index, Vec3 position) { iterate_.pose.positions[index] = position; }

  [[nodiscard]] const Iterate& iterate() const { return iterate_; }
  /// The last full step of a solve with inertia, by the derivatives as they were left.
  [[nodiscard]] const std::vector<double>& last_step() const { return last_step_; }
  [[nodiscard]] int factorisations() const { return factorisations_; }

 private:
  struct Trial;

  [[nodiscard]] double mean_product(std::span<const double> a, std::span<const double> b) const;
  [[nodiscard]] bool swings_back(const std::vector<double>& step) const;
  bool factorise(int most_factorisations);
  [[nodiscard]] double energy_at(const Pose& pose) const;
  std::vector<double> bend_of(const std::vector<double>& step);
  [[nodiscard]] Trial search(const std::vector<double>& step, const std::vector<double>& bend,
                             double longest) const;
  double advance(const std::vector<double>& step, double stride);

  const Model& model_;
  std::vector<Term*> terms_;
  LinearSolver& solver_;
  Derivatives& derivatives_;
  Settings settings_;
  std::vector<double> inertia_;
  double size_;
  Iterate iterate_;
  std::vector<double> last_step_;
  int factorisations_ = 0;
  bool has_just_failed_ = false;  // The regularisation then stays up for a step.
};

/// By unknown: kg for a vertex's, and kg*m2 for a director's.
std::vector<double> inertia_of(const Model& model);

}  // namespace muslin
