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

Newton::Newton(const Model& model, std::vector<Term*> terms, LinearSolver& solver,
               Derivatives& derivatives, Iterate start, Settings settings)
    : model_(model),
      terms_(std::move(terms)),
      solver_(solver),
      derivatives_(derivatives),
      settings_(settings),
      inertia_(inertia_of(model)),
      size_(extent(model.mesh)),
      iterate_(std::move(start)) {
  assert(count(iterate_.pose.directors) == model.vertices());
}

std::optional<Newton::Step> Newton::step(double negligible, int most_factorisations) {
  if (!factorise(most_factorisations)) return std::nullopt;
  const std::vector<double> change = solver_.solve(scaled(-1, derivatives_.gradient));

  double& regularisation = iterate_.regularisation;
  Step result{.regularisation = regularisation};
  for (int vertex = 0; vertex < model_.vertices(); ++vertex) {
    result.longest_move = std::max(result.longest_move, norm(position_part(change, vertex)));
  }
  result.mean_move = std::sqrt(mean_product(change, change));
  if (!std::isfinite(result.mean_move)) return std::nullopt;

  if (settings_.has_inertia) {
    advance(change, swings_back(change) ? 0.5 : 1);
    last_step_ = change;
    regularisation = std::max(1.0, regularisation / 2);
    return result;
  }
  constexpr double poor_share = 0.3;
  if (advance(change, 1) < poor_share && result.longest_move >= negligible) {
    regularisation *= 2;
  } else if (!std::exchange(has_just_failed_, false)) {
    regularisation = std::max(least_regularisation,
                              regularisation * (result.longest_move < negligible ? 0.2 : 0.5));
  }
  return result;
}

/// Of two changes' moves, by mass.
double Newton::mean_product(std::span<const double> a, std::span<const double> b) const {
  double sum = 0;
  double mass = 0;
  for (int vertex = 0; vertex < model_.vertices(); ++vertex) {
    sum += model_.masses[vertex] * dot(position_part(a, vertex), position_part(b, vertex));
    mass += model_.masses[vertex];
  }
  return sum / mass;
}

/// Contacts that come and go can make steps swing to and fro, with the answer between them.
bool Newton::swings_back(const std::vector<double>& step) const {
  if (last_step_.empty()) return false;
  constexpr double slow_decay = 0.6;
  constexpr double backward = -0.4;  // The cosine between the steps.
  const double own = std::sqrt(mean_product(step, step));
  const double last = std::sqrt(mean_product(last_step_, last_step_));
  return own > slow_decay * last && mean_product(step, last_step_) < backward * own * last;
}

/// Raises the regularisation until the Hessian is positive definite.
bool Newton::factorise(int most_factorisations) {
  double& regularisation = iterate_.regularisation;
  while (factorisations_ < most_factorisations) {
    ++factorisations_;
    derivatives_.reset(model_.mesh, iterate_.pose);
    for (Term* term : terms_) term->differentiate(iterate_.pose, regularisation, derivatives_);
    std::vector<double>& diagonal = derivatives_.hessian.diagonal;
    const double rate = regularisation * mass_term * standard_gravity / size_;
    for (int i = 0; i < count(inertia_); ++i) diagonal[i] += rate * inertia_[i];
    if (solver_.set_matrix(derivatives_.hessian)) return true;
    has_just_failed_ = true;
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
  return solver_.solve(forces);
}

/// A line search along the parabola t * step + t^2 * bend. It looks beyond the step while the
/// energy keeps falling, or else short of it.
Newton::Trial Newton::search(const std::vector<double>& step, const std::vector<double>& bend,
                             double longest) const {
  const auto try_at = [&](double t) {
    Trial trial{.t = t,
                .pose = moved(iterate_.pose, bend.empty() ? step : add_scaled(step, t, bend), t)};
    trial.gain = derivatives_.energy - energy_at(trial.pose);
    return trial;
  };
  constexpr double shortest = 1e-4;
  Trial best = try_at(1);
  if (settings_.has_inertia && best.gain > 0) return best;
  while (best.gain > 0 && 2 * best.t < longest) {
    Trial longer = try_at(2 * best.t);
    if (!(longer.gain > best.gain)) break;
    best = std::move(longer);
  }
  while (best.t <= 1 && best.t > shortest) {
    Trial shorter = try_at(0.6 * best.t);
    if (best.gain > 0 && !(shorter.gain > best.gain)) break;
    best = std::move(shorter);
    if (settings_.has_inertia && best.gain > 0) break;
  }
  return best;
}

/// Moves downhill, starting with that share of the step. Returns the share that it took.
double Newton::advance(const std::vector<double>& step, double stride) {
  const double room =
      settings_.largest_turn / largest_turn(iterate_.pose, model_.mesh.triangles, step);
  const double share = std::min(stride, room);
  const std::vector<double> allowed = scaled(share, step);
  std::vector<double> bend;
  Trial best;
  if (settings_.has_inertia) {  // A straight step mostly does, and saves a solve.
    best = {.t = 1, .pose = moved(iterate_.pose, allowed, 1)};
    best.gain = derivatives_.energy - energy_at(best.pose);
  }
  if (!(best.gain > 0)) {
    bend = bend_of(allowed);
    best = search(allowed, bend, 2 * room / share);
  }
  const NewtonMove move{step, share, bend, best.gain > 0 ? best.t : 0};
  for (Term* term : terms_) term->follow(iterate_.pose, move);
  if (move.t > 0) iterate_.pose = std::move(best.pose);
  return share * move.t;
}

}  // namespace muslin
