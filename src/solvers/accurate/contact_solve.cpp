#include "solvers/accurate/contact_solve.hpp"

#include <algorithm>
#include <vector>

#include "solvers/accurate/memory.hpp"

namespace muslin {
namespace {

constexpr int halvings_to_prove_a_pinch = 3;  // Forces also run away in a step that is too long.

// A solve has converged when another Newton step would matter little beside the error of the time
// step itself, or would hardly change the speeds.
constexpr double share_of_error = 0.1;
constexpr double speed_tolerance = 0.005;  // m/s, as a root mean square.
constexpr double top_over_mean = 20;

}  // namespace

SolveOutcome solve_with_contact(const Forcing& forcing, TimeStep& step, int halvings,
                                Newton& newton, SafePath& path) {
  const bool last_resort = halvings == most_halvings;
  const auto release = [&](const std::vector<Contact>& contacts, int least_halvings) {
    if (halvings < least_halvings && path.remedies().empty()) return contacts.empty();
    for (const Contact& contact : contacts) path.exempt(contact);
    return true;
  };
  const auto deforms = [&](int body) { return forcing.deforms(body); };
  const auto target = [&] { return step.contact.points_at(newton.iterate().pose); };

  SolveOutcome outcome;
  for (bool settled = false;; ++outcome.iterations) {
    if (!release(path.pinched(deforms), halvings_to_prove_a_pinch) ||
        !release(path.overloaded(), most_halvings)) {
      return outcome;
    }
    outcome.arrived = path.head_for(target(), outcome.iterations >= 2);
    outcome.converged = settled && outcome.arrived && path.forces_fit();
    if (outcome.converged || (outcome.arrived && outcome.iterations >= most_newton_steps)) {
      return outcome;
    }
    if (outcome.iterations >= (last_resort ? 2 : 1) * most_newton_steps) break;

    const double tolerance =
        std::max(speed_tolerance * step.length,
                 share_of_error * step.integrator.error(newton.iterate().pose));
    step.contact.set_contacts(path.contacts());
    const auto taken = newton.step(tolerance, 6 * most_newton_steps);
    if (!taken) break;
    // Friction needs the forces that the first iteration finds.
    settled = taken->longest_move < top_over_mean * tolerance && taken->mean_move < tolerance &&
              (outcome.iterations > 0 || path.contacts().empty());
  }
  while (last_resort && !outcome.arrived) {
    path.give_way();
    outcome.arrived = path.head_for(target(), false);
  }
  return outcome;
}

}  // namespace muslin
