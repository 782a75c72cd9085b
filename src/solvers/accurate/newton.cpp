#include "solvers/accurate/newton.hpp"

#include <algorithm>
#include <utility>

#include "solvers/accurate/vectors.hpp"

namespace muslin {
namespace {

constexpr double least_regularisation = 1e-3;
constexpr double mass_term = 5;  // Times gravity over the cloth's size, per unit of regularisation.

}  // namespace

/// A parabola through poses: t * step + t^2 * bend. Cloth turns freely but hardly stretches, and
/// any straight line that turns it also stretches it.
struct Newton::Arc {
  std::vector<double> step;
  std::vector<double> bend;
  Strains strains_by_step;  // To first order, at t = 1.
  Strains strains_by_arc;   // To second order.
};

struct Newton::Trial {
  double t = 0;
  Pose pose;
  double gain = 0;  // The fall in total energy.
};

Loads weight_at(const Model& model, std::vector<Vec3> points) {
  Loads loads{.origins = std::move(points),
              .forces = std::vector<Vec3>(model.mesh.positions.size())};
  for (int vertex = 0; vertex < count(loads.forces); ++vertex) {
    loads.forces[vertex] = model.mass(vertex) * model.gravity;
  }
  return loads;
}

Newton::Newton(const Model& model, const Shell& shell, const Loads& loads, LinearSystem& system,
               Iterate start, Settings settings, std::span<const Vec3> collider_points)
    : model_(model),
      shell_(shell),
      loads_(loads),
      system_(system),
      size_(extent(model.mesh)),
      settings_(settings),
      iterate_(std::move(start)),
      points_(iterate_.pose.positions),
      gas_(model, loads.gas) {
  iterate_.assumed_strains.resize(lanes_for(count(model.mesh.triangles)));
  points_.insert(points_.end(), collider_points.begin(), collider_points.end());
  trial_points_ = points_;
}

std::optional<Newton::Step> Newton::step(std::span<Contact> contacts, double negligible,
                                         int most_factorisations) {
  for (Contact& contact : contacts) contact.activity = activity_at(contact, points_);
  contacts_ = contacts;
  std::vector<ContactResponse> responses(contacts.size());
  for (int i = 0; i < count(contacts); ++i) {
    responses[i] = respond(contacts[i], points_, loads_.origins);
  }
  if (system_.plan_is_stale()) system_.plan_for(contacts, points_);
  double& regularisation = iterate_.regularisation;
  gas_.linearise(iterate_.pose.positions);
  if (!factorise(responses, most_factorisations)) return std::nullopt;
  gas_.prepare(system_);
  const std::vector<double> change = gas_.corrected(system_.solve(residual(responses)));

  Step result{.regularisation = regularisation};
  double mass = 0;
  for (int vertex = 0; vertex < count(loads_.forces); ++vertex) {
    const double move = norm(position_part(change, vertex));
    result.longest_move = std::max(result.longest_move, move);
    result.mean_move += model_.mass(vertex) * square(move);
    mass += model_.mass(vertex);
  }
  result.mean_move = std::sqrt(result.mean_move / mass);
  if (!std::isfinite(result.mean_move)) return std::nullopt;

  const std::vector<Vec3> before = points_;
  const double taken = advance(change);
  gas_.assume(change, std::min(taken, 1.0));
  trial_points_ = before;
  update_forces(contacts, change);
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
bool Newton::factorise(std::span<const ContactResponse> responses, int most_factorisations) {
  double& regularisation = iterate_.regularisation;
  while (factorisations_ < most_factorisations) {
    ++factorisations_;
    shell_.differentiate(iterate_.pose, iterate_.assumed_strains, regularisation, derivatives_);
    gas_.add_turning(points_, std::max(1 - square(regularisation), 0.0), derivatives_.hessians);
    const double rate = regularisation * mass_term * standard_gravity / size_;
    if (system_.factorise(derivatives_.hessians, scaled(rate, model_.inertia), loads_.stiffness,
                          contacts_, responses)) {
      return true;
    }
    waiting_ = 1 + settings_.patience;
    regularisation = regularisation < 1 ? std::min(1.0, 3 * regularisation) : 3 * regularisation;
  }
  return false;
}

std::vector<double> Newton::residual(std::span<const ContactResponse> responses) const {
  std::vector<double> forces = scaled(-1, derivatives_.gradient);
  gas_.add_forces(forces);
  const int vertices = count(loads_.forces);
  for (int vertex = 0; vertex < vertices; ++vertex) {
    add_to_position(forces, vertex, loads_.forces[vertex]);
  }
  for (int vertex = 0; vertex < count(loads_.stiffness); ++vertex) {
    add_to_position(forces, vertex,
                    loads_.stiffness[vertex] * (loads_.origins[vertex] - points_[vertex]));
  }
  for (int index = 0; index < count(contacts_); ++index) {
    for (int i = 0; i < 4; ++i) {
      const int point = contacts_[index].pair.points[i];
      if (point < vertices) {
        add_to_position(forces, point, -contacts_[index].weights[i] * responses[index].gradient);
      }
    }
  }
  return forces;
}

double Newton::energy_at(const Pose& pose) {
  std::ranges::copy(pose.positions, trial_points_.begin());
  double energy = shell_.energy(pose) + gas_.energy(pose.positions);
  for (int vertex = 0; vertex < count(pose.positions); ++vertex) {
    const Vec3 shift = pose.positions[vertex] - loads_.origins[vertex];
    energy -= dot(loads_.forces[vertex], shift);
    if (!loads_.stiffness.empty()) energy += dot(shift, loads_.stiffness[vertex] * shift) / 2;
  }
  for (const Contact& contact : contacts_) {
    energy += respond(contact, trial_points_, loads_.origins).energy;
  }
  return energy;
}

/// Bends a step so as to undo the stretch that it causes to second order (Fletcher 1982).
Newton::Arc Newton::arc_of(std::vector<double> step) {
  Arc arc{.step = std::move(step)};
  arc.strains_by_step = shell_.predict(derivatives_, arc.step);
  const Pose ahead = moved(iterate_.pose, arc.step, 1);
  const Strains excess = add_scaled(shell_.strains(ahead), -1, arc.strains_by_step);
  std::vector<double> forces = shell_.forces(derivatives_, excess);
  gas_.add_second_order(arc.step, ahead.positions, forces);
  arc.bend = gas_.corrected(system_.solve_roughly(forces));
  arc.strains_by_arc =
      add_scaled(shell_.predict(derivatives_, add_scaled(arc.step, 1, arc.bend)), 1, excess);
  return arc;
}

/// Looks beyond the step while the energy keeps falling, or else short of it.
Newton::Trial Newton::search(const Arc& arc, double longest) {
  const double energy = energy_at(iterate_.pose);
  const auto try_at = [&](double t) {
    Trial trial{.t = t, .pose = moved(iterate_.pose, add_scaled(arc.step, t, arc.bend), t)};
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
  const Arc arc = arc_of(scaled(share, step));
  Trial best = search(arc, 2 * room / share);
  Strains& assumed = iterate_.assumed_strains;
  assumed = shell_.strains(iterate_.pose);
  if (!(best.gain > 0)) return 0;

  // The next Hessian gets the strains that the step aimed for. The true ones hold an error that is
  // tiny as a length but large as a stress (Magisano, Leonetti and Garcea 2017).
  const double t = std::min(best.t, 1.0);
  assumed = add_scaled(assumed, t, add_scaled(arc.strains_by_step, -1, assumed));
  assumed = add_scaled(assumed, t * t, add_scaled(arc.strains_by_arc, -1, arc.strains_by_step));
  iterate_.pose = std::move(best.pose);
  std::ranges::copy(iterate_.pose.positions, points_.begin());
  return share * best.t;
}

/// The forces after the full step from `trial_points_`, which balance as the true ones will.
void Newton::update_forces(std::span<Contact> contacts, const std::vector<double>& step) {
  for (int vertex = 0; vertex < count(loads_.forces); ++vertex) {
    trial_points_[vertex] += position_part(step, vertex);
  }
  for (Contact& contact : contacts) {
    constexpr double most_growth = 5;  // Lest contacts that only seem to conflict run away.
    const double found = spring_of(contact).force(gap_of(contact, trial_points_));
    const double most = most_growth * (contact.force + contact.stiffness * contact.range);
    contact.force = contact.activity == Contact::Activity::loose ? 0 : std::min(found, most);
  }
}

}  // namespace muslin
