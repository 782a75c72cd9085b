#include "solvers/accurate/newton.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace muslin {
namespace {

constexpr double least_regularisation = 1e-3;
constexpr double mass_term = 5;  // Times gravity over the cloth's size, per unit of regularisation.

}  // namespace

struct Newton::Trial {
  double t = 0;
  Pose pose;
  double gain = 0;  // The fall in total energy.
};

std::vector<double> inertia_of(const Model& model) {
  std::vector<double> inertia(vertex_size * model.masses.size());
  for (int vertex = 0; vertex < model.vertices(); ++vertex) {
    std::fill_n(inertia.begin() + vertex_size * vertex, 3, model.masses[vertex]);
  }
  for (int index = 0; index < count(model.rest); ++index) {
    const double area = model.rest[index].area;
    const double share = model.cut.fabrics[model.cut.patches[index].fabric].weight * area / 3;
    for (const int vertex : model.mesh.triangles[index]) {
      // A turn of the director bulges the cloth around it, by a small part of the triangle's size.
      for (int k = 3; k < vertex_size; ++k) inertia[vertex_size * vertex + k] += share * area / 30;
    }
  }
  return inertia;
}

Newton::Newton(const Model& model, std::vector<Term*> terms, LinearSolver& solver, Iterate start,
               Settings settings)
    : model_(model),
      terms_(std::move(terms)),
      solver_(solver),
      settings_(settings),
      inertia_(inertia_of(model)),
      size_(extent(model.mesh)),
      iterate_(std::move(start)) {
  assert(count(iterate_.pose.positions) == model.vertices());
}

std::optional<Newton::Step> Newton::step(double negligible, int most_factorisations) {
  if (!factorise(most_factorisations)) return std::nullopt;
  const std::vector<double> change = solver_.solve(scaled(-1, derivatives_.gradient));

  double& regularisation = iterate_.regularisation;
  Step result{.regularisation = regularisation};
  double mass = 0;
  for (int vertex = 0; vertex < model_.vertices(); ++vertex) {
    const double move = norm(position_part(change, vertex));
    result.longest_move = std::max(result.longest_move, move);
    result.mean_move += model_.masses[vertex] * square(move);
    mass += model_.masses[vertex];
  }
  result.mean_move = std::sqrt(result.mean_move / mass);
  if (!std::isfinite(result.mean_move)) return std::nullopt;

  const double taken = advance(change);
  constexpr double poor_share = 0.3;
  if (taken < poor_share && result.longest_move >= negligible) {
    regularisation *= 2;
  } else if (waiting_-- <= 0) {
    regularisation = std::max(least_regularisation,
                              regularisation * (result.longest_move < negligible ? 0.2 : 0.5));
  }
  return result;
}

/// Raises the regularisation until the Hessian is positive definite.
bool Newton::factorise(int most_factorisations) {
  double& regularisation = iterate_.regularisation;
  while (factorisations_ < most_factorisations) {
    ++factorisations_;
    derivatives_.reset(model_.mesh);
    for (Term* term : terms_) term->differentiate(iterate_.pose, regularisation, derivatives_);
    std::vector<double>& diagonal = derivatives_.hessian.diagonal;
    diagonal = add_scaled(std::move(diagonal),
                          regularisation * mass_term * standard_gravity / size_, inertia_);
    if (solver_.set_matrix(derivatives_.hessian, iterate_.pose.positions)) return true;
    waiting_ = 1 + settings_.patience;
    regularisation = regularisation < 1 ? std::min(1.0, 3 * regularisation) : 3 * regularisation;
  }
  return false;
}

double Newton::energy_at(const Pose& pose) const {
  double energy = 0;
  for (const Term* term : terms_) energy += term->energy(pose);
  return energy;
}

/// Cloth turns freely but hardly stretches, and any straight line that turns it also stretches it.
/// This second-order correction (Fletcher 1982) undoes that stretch.
std::vector<double> Newton::bend_of(const std::vector<double>& step) {
  const Pose ahead = moved(iterate_.pose, step, 1);
  std::vector<double> forces(step.size());
  for (Term* term : terms_) term->add_second_order(step, ahead, forces);
  return solver_.solve_roughly(forces);
}

/// A line search along the parabola t * step + t^2 * bend. It looks beyond the step while the
/// energy keeps falling, or else short of it.
Newton::Trial Newton::search(const std::vector<double>& step, const std::vector<double>& bend,
                             double longest) const {
  const double energy = energy_at(iterate_.pose);
  const auto try_at = [&](double t) {
    Trial trial{.t = t, .pose = moved(iterate_.pose, add_scaled(step, t, bend), t)};
    trial.gain = energy - energy_at(trial.pose);
    return trial;
  };
  constexpr double shortest = 1e-4;
  Trial best = try_at(1);
  while (best.gain > 0 && 2 * best.t < longest) {
    Trial longer = try_at(2 * best.t);
    if (!(longer.gain > best.gain)) break;
    best = std::move(longer);
  }
  while (best.t <= 1 && best.t > shortest) {
    Trial shorter = try_at(0.6 * best.t);
    if (best.gain > 0 && !(shorter.gain > best.gain)) break;
    best = std::move(shorter);
  }
  return best;
}

/// Moves downhill, and returns the share of the step that it took.
double Newton::advance(const std::vector<double>& step) {
  const double room =
      settings_.largest_turn / largest_turn(iterate_.pose, model_.mesh.triangles, step);
  const double share = std::min(1.0, room);
  const std::vector<double> allowed = scaled(share, step);
  const std::vector<double> bend = bend_of(allowed);
  Trial best = search(allowed, bend, 2 * room / share);
  const NewtonMove move{step, share, bend, best.gain > 0 ? best.t : 0};
  for (Term* term : terms_) term->follow(iterate_.pose, move);
  if (move.t > 0) iterate_.pose = std::move(best.pose);
  return share * move.t;
}

}  // namespace muslin
