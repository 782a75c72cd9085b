#include "solvers/accurate/contact_solve.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/parallel.hpp"

namespace muslin {
namespace {

// A solve has converged when its last step mattered little beside the error of the time step
// itself, or hardly changed the speeds. Each step is about half the last, so about that much is
// then left.
constexpr double share_of_error = 0.3;     // Of the departure; BDF2's own error is 0.4 of that.
constexpr double speed_tolerance = 0.005;  // m/s, as a root mean square.
constexpr double top_over_mean = 20;

/// s. Contacts that come and go move cloth by as much in any shorter step.
constexpr double shortest_telling_step = 1.0 / 240;

/// In gaps. Loaded cloth keeps half a gap, so it stays outside a collider that lags by less.
constexpr double allowed_excess = 0.3;

constexpr double allowed_imbalance = 0.01;  // Of a rigid's load.
constexpr double allowed_overshoot = 5e-4;  // Of a leash, m.

/// In edges. The worst error of a thread's strain, as when a hem whips the floor, is about this.
constexpr double allowed_stretch = 0.05;

/// The farthest that the path's cloth is from the iterate's, m. Pins may not lag at all.
double lag_of(const SafePath& path, const Pose& iterate, std::span<const Hold> holds) {
  const auto lag_at = [&](int vertex) {
    return norm(path.end()[vertex] - iterate.positions[vertex]);
  };
  constexpr double rounding = 1e-9;  // m
  for (const Hold& hold : holds) {
    if (hold.is_rigid() && lag_at(hold.vertex) > rounding) return INFINITY;
  }
  double lag = 0;
  for (int vertex = 0; vertex < count(iterate.directors); ++vertex) {
    lag = std::max(lag, lag_at(vertex));
  }
  return lag;
}

/// How far any edge on the path is from the length that Newton's last step meant it to have, m. A
/// straight step stretches what it turns, and a detour what it holds back. A step that still means
/// to lengthen an edge is in doubt by as much, since contacts that conflict do that.
double unmeant_stretch(const Mesh& mesh, std::span<const Vec3> before, std::span<const Vec3> after,
                       std::span<const Vec3> safe) {
  constexpr int run = 2048;
  std::vector<double> largest(mesh.triangles.size() / run + 1);
  parallel_for(count(largest), 1, [&](int part) {
    double own = 0;
    for (int index = run * part; index < std::min(run * (part + 1), count(mesh.triangles));
         ++index) {
      const Triangle& triangle = mesh.triangles[index];
      for (int i = 0; i < 3; ++i) {
        const auto edge = [&](std::span<const Vec3> points) {
          return points[triangle[next(i)]] - points[triangle[i]];
        };
        const double length = norm(edge(before));
        const double meant = dot(edge(before), edge(after)) / length;
        own = std::max({own, std::abs(norm(edge(safe)) - meant), meant - length});
      }
    }
    largest[part] = own;
  });
  return std::ranges::max(largest);
}

/// Late iterations only trade a few contacts, which a shorter step would not cure. So the
/// tolerance widens fourfold over the second half of them.
double patience_after(int iterations) {
  return std::max(1.0, 6.0 * iterations / most_newton_steps - 2);
}

/// A solve takes two to five iterations. One that takes more is mostly crushing cloth.
double urgency_after(int iterations) { return std::max(0.0, (iterations - 4) / 3.0); }

}  // namespace

SolveOutcome solve_with_contact(TimeStep& step, Newton& newton, const PairSearch& pairs,
                                SafePath& path, Dents& dents) {
  const Pose& iterate = newton.iterate().pose;
  const auto follow = [&] {
    dents.confine();
    path.head_for(step.contact.points_at(iterate), dents.grips());
  };
  const double negligible = speed_tolerance * std::max(step.inputs.length, shortest_telling_step);
  // A force moves a rigid by the step's square, so it matters little in the short steps of a blow.
  const double brevity = square(std::min(step.inputs.length / shortest_telling_step, 1.0));
  follow();
  SolveOutcome outcome;
  while (!outcome.converged && outcome.iterations < most_newton_steps) {
    dents.make_room(pairs, path, urgency_after(outcome.iterations));
    step.contact.set_contacts(path.contacts(), count(path.true_contacts()));
    const std::vector<Vec3> before = iterate.positions;
    const auto taken = newton.step(negligible, 3 * most_newton_steps);
    if (!taken) break;
    step.rigids.confine(newton);
    const double imbalance = step.rigids.imbalance(iterate, step.contact);
    // Friction needs the forces that the first iteration finds. Even where those stay the same, it
    // holds new contacts fast in the first, so sliding cloth would lose speed in every step.
    const bool may_end =
        outcome.iterations++ > 0 || (path.contacts().empty() && step.rigids.contact.is_empty());
    follow();

    const double top = std::max(taken->longest_move, lag_of(path, iterate, step.inputs.holds));
    const double tolerance = std::max(negligible, share_of_error * step.integrator.error(iterate));
    const double patience = patience_after(outcome.iterations);
    outcome.converged =
        may_end && std::max(taken->mean_move, top / top_over_mean) < patience * tolerance &&
        step.rigids.move_between(before, iterate.positions) < patience * tolerance &&
        imbalance * brevity < patience * allowed_imbalance &&
        step.leashes.overshoot(before, iterate.positions) < patience * allowed_overshoot &&
        dents.excess(path.end()) < patience * allowed_excess &&
        unmeant_stretch(step.mesh, before, iterate.positions, path.end()) <
            std::sqrt(patience) * allowed_stretch * step.spacing;
  }
  return outcome;
}

}  // namespace muslin
