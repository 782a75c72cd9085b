#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solvers/accurate/gas_terms.hpp"

namespace muslin {

/// Gas, and what acts on each vertex alone: gravity, inertia, air, soft pins. A shift d from the
/// origin has the energy d . (stiffness d) / 2 - force . d.
struct Loads {
  std::vector<Vec3> origins;  ///< Where the step began: the cloth's points, then the colliders'.
  std::vector<Vec3> forces;
  std::vector<Mat3> stiffness;   ///< May be empty.
  std::vector<PressureLaw> gas;  ///< By chamber.
};

/// Only the model's weight.
Loads weight_at(const Model& model, std::vector<Vec3> points);

/// Lowers the energy of a shell under loads and contacts, step by step. See docs/theory.md.
class Newton {
 public:
  /// Where the iteration stands. Carried over, it lets the next solve start well.
  struct Iterate {
    Pose pose;
    Strains assumed_strains;  ///< Empty means no strain.
    /// Blends the true Hessian (0) with one that has no compression and is positive definite (1),
    /// and scales a mass term that holds back motions that meet no stiffness.
    double regularisation = 1;
  };

  struct Settings {
    double largest_turn = 0;  ///< Of any edge or director in one step, rad.
    int patience =
        0;  ///< Steps for which regularisation stays up after a factorisation has failed.
  };

  struct Step {
    double longest_move = 0;    ///< Of the full Newton step, m.
    double mean_move = 0;       ///< Its root mean square by mass.
    double regularisation = 0;  ///< With which it was found.
  };

  /// Keeps references. `collider_points` are where the colliders will be.
  Newton(const Model& model, const Shell& shell, const Loads& loads, LinearSystem& system,
         Iterate start, Settings settings, std::span<const Vec3> collider_points = {});

  /// Takes one step and updates the contacts' forces. A step shorter than `negligible` is not
  /// expected to gain anything. Empty once `most_factorisations` have been made in all.
  std::optional<Step> step(std::span<Contact> contacts, double negligible, int most_factorisations);

  [[nodiscard]] const Iterate& iterate() const { return iterate_; }
  [[nodiscard]] const std::vector<Vec3>& points() const {
    return points_;
  }  ///< With the colliders'.
  [[nodiscard]] int factorisations() const { return factorisations_; }

 private:
  struct Arc;
  struct Trial;

  bool factorise(std::span<const ContactResponse> responses, int most_factorisations);
  [[nodiscard]] std::vector<double> residual(std::span<const ContactResponse> responses) const;
  double energy_at(const Pose& pose);
  Arc arc_of(std::vector<double> step);
  Trial search(const Arc& arc, double longest);
  double advance(const std::vector<double>& step);
  void update_forces(std::span<Contact> contacts, const std::vector<double>& step);

  const Model& model_;
  const Shell& shell_;
  const Loads& loads_;
  LinearSystem& system_;
  double size_;
  Settings settings_;
  Iterate iterate_;
  std::vector<Vec3> points_;
  std::vector<Vec3> trial_points_;
  std::span<const Contact> contacts_;
  ShellDerivatives derivatives_;
  GasTerms gas_;
  int factorisations_ = 0;
  int waiting_ = 0;  // Steps before regularisation may fall again.
};

}  // namespace muslin
