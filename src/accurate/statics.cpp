#include "accurate/statics.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/triangle.hpp"
#include "sparse/cholesky.hpp"

namespace muslin {
namespace {

// Caution blends Newton's Hessian (0) with one that has no compression and is positive definite
// (1), and scales a mass term that holds back motions that meet no stiffness.
constexpr double least_caution = 1e-3;
constexpr double caution_at_rest = 0.05;  // A short step proves rest only below this.
constexpr double mass_term = 5;  // Times gravity over the cloth's size, per unit of caution.

constexpr double largest_step_turn = 0.5;  // rad

std::vector<double> add_scaled(std::vector<double> a, double factor, const std::vector<double>& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

std::vector<double> scaled(double factor, std::vector<double> a) {
  for (double& entry : a) entry *= factor;
  return a;
}

/// A parabola through poses: t * step + t^2 * bend. Cloth turns freely but hardly stretches, and
/// any straight line that turns it also stretches it.
struct Arc {
  std::vector<double> step;
  std::vector<double> bend;
  Strains strains_by_step;  // To first order, at t = 1.
  Strains strains_by_arc;   // To second order.
};

struct Trial {
  double t = 0;
  Pose pose;
  double elastic_energy = 0;
  double gain = 0;  // The fall in total energy.
};

class NewtonSolver {
 public:
  NewtonSolver(const Model& model, const EliminationTree& plan, Pose& pose,
               const StaticSettings& settings)
      : model_(model),
        shell_(model.shell),
        settings_(settings),
        size_(extent(model.mesh)),
        weight_(weight_forces(model)),
        cholesky_(plan),
        pose_(pose),
        elastic_energy_(shell_.energy(pose)),
        assumed_strains_(lanes_for(count(model.mesh.triangles))) {}

  StaticReport run() {
    while (true) {
      const double caution_tried = caution_;
      if (!factorise()) return report_;
      const std::vector<double> step =
          cholesky_.solve(add_scaled(weight_, -1, derivatives_.gradient));
      const bool negligible = longest_move(step) < settings_.tolerance * size_;
      const double taken = advance(step);
      if (negligible && caution_ <= caution_at_rest) break;

      constexpr double poor_share = 0.3;
      if (taken < poor_share && !negligible) {
        caution_ *= 2;
      } else if (caution_ == caution_tried) {
        caution_ = std::max(least_caution, caution_ * (negligible ? 0.2 : 0.5));
      }
    }
    report_.converged = true;
    return report_;
  }

 private:
  /// Raises the caution until the Hessian is positive definite. False once the budget is spent.
  bool factorise() {
    while (report_.factorisations < settings_.max_factorisations) {
      ++report_.factorisations;
      shell_.differentiate(pose_, assumed_strains_, caution_, derivatives_);
      const double rate = caution_ * mass_term * standard_gravity / size_;
      if (cholesky_.factorise(derivatives_.hessians, scaled(rate, model_.inertia))) return true;
      caution_ = caution_ < 1 ? std::min(1.0, 3 * caution_) : 3 * caution_;
    }
    return false;
  }

  [[nodiscard]] double longest_move(const std::vector<double>& step) const {
    double longest = 0;
    for (int vertex = 0; vertex < count(pose_.positions); ++vertex) {
      longest = std::max(longest, norm(position_part(step, vertex)));
    }
    return longest;
  }

  /// Bends a step so as to undo the stretch that it causes to second order (Fletcher 1982).
  Arc arc_of(std::vector<double> step) {
    Arc arc{.step = std::move(step)};
    arc.strains_by_step = shell_.predict(derivatives_, arc.step);
    const Strains excess =
        add_scaled(shell_.strains(moved(pose_, arc.step, 1)), -1, arc.strains_by_step);
    arc.bend = cholesky_.solve(shell_.forces(derivatives_, excess));
    arc.strains_by_arc =
        add_scaled(shell_.predict(derivatives_, add_scaled(arc.step, 1, arc.bend)), 1, excess);
    return arc;
  }

  [[nodiscard]] Trial try_at(const Arc& arc, double t) const {
    const std::vector<double> change = add_scaled(arc.step, t, arc.bend);
    Trial trial{.t = t, .pose = moved(pose_, change, t)};
    trial.elastic_energy = shell_.energy(trial.pose);
    const double work = t * std::inner_product(change.begin(), change.end(), weight_.begin(), 0.0);
    trial.gain = elastic_energy_ - trial.elastic_energy + work;
    return trial;
  }

  /// Looks beyond the step while the energy keeps falling, or else short of it.
  [[nodiscard]] Trial search(const Arc& arc, double longest) const {
    constexpr double shortest = 1e-4;
    Trial best = try_at(arc, 1);
    while (best.gain > 0 && 2 * best.t < longest) {
      Trial longer = try_at(arc, 2 * best.t);
      if (!(longer.gain > best.gain)) break;
      best = std::move(longer);
    }
    while (best.t <= 1 && best.t > shortest) {
      Trial shorter = try_at(arc, 0.6 * best.t);
      if (best.gain > 0 && !(shorter.gain > best.gain)) break;
      best = std::move(shorter);
    }
    return best;
  }

  /// Moves downhill, and returns the share of the step that it took.
  double advance(const std::vector<double>& step) {
    const double room = largest_step_turn / largest_turn(pose_, model_.mesh.triangles, step);
    const double share = std::min(1.0, room);
    const Arc arc = arc_of(scaled(share, step));
    Trial best = search(arc, 2 * room / share);
    const Strains before = shell_.strains(pose_);
    if (!(best.gain > 0)) {
      assumed_strains_ = before;
      return 0;
    }
    // The next Hessian gets the strains that the step aimed for. The true ones hold an error that
    // is tiny as a length but large as a stress (Magisano, Leonetti and Garcea 2017).
    const double t = std::min(best.t, 1.0);
    assumed_strains_ =
        add_scaled(before, t * t, add_scaled(arc.strains_by_arc, -1, arc.strains_by_step));
    assumed_strains_ = add_scaled(assumed_strains_, t, add_scaled(arc.strains_by_step, -1, before));
    pose_ = std::move(best.pose);
    elastic_energy_ = best.elastic_energy;
    return share * best.t;
  }

  const Model& model_;
  const Shell& shell_;
  StaticSettings settings_;
  double size_;
  std::vector<double> weight_;
  Cholesky cholesky_;
  Pose& pose_;
  double elastic_energy_;
  Strains assumed_strains_;
  ShellDerivatives derivatives_;
  double caution_ = 1;
  StaticReport report_;
};

}  // namespace

Pattern pattern_of(const Model& model) {
  Pattern pattern(count(model.inertia));
  for (const Triangle& triangle : model.mesh.triangles) {
    auto unknowns = unknowns_of(triangle);
    for (int& unknown : unknowns) unknown = model.held[unknown] ? no_unknown : unknown;
    pattern.add_element(unknowns, centre(gather(model.mesh.positions, triangle)));
  }
  return pattern;
}

StaticReport settle(const Model& model, const EliminationTree& plan, Pose& pose,
                    const StaticSettings& settings) {
  return NewtonSolver(model, plan, pose, settings).run();
}

}  // namespace muslin
