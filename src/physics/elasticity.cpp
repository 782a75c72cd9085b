#include "physics/elasticity.hpp"

#include <algorithm>
#include <utility>

namespace muslin {

ElasticTerm::ElasticTerm(const Shell& shell, Strains assumed)
    : shell_(shell), assumed_(std::move(assumed)) {
  assumed_.resize(shell.batches());
}

double ElasticTerm::energy(const Pose& pose) const { return shell_.energy(pose); }

void ElasticTerm::differentiate(const Pose& pose, double regularisation, Derivatives& sum) {
  shell_.differentiate(pose, assumed_, regularisation, sum, linear_);
}

void ElasticTerm::add_second_order(const std::vector<double>& step, const Pose& ahead,
                                   std::span<double> forces) {
  by_step_ = shell_.predict(linear_, step);
  excess_ = add_scaled(shell_.strains(ahead), -1, by_step_);
  shell_.add_forces(linear_, excess_, forces);
}

// The next Hessian gets the strains that the move aimed for. The true ones hold an error that is
// tiny as a length but large as a stress (Magisano, Leonetti and Garcea 2017).
void ElasticTerm::follow(const Pose& from, const NewtonMove& move) {
  if (move.bend.empty()) {
    assumed_ = shell_.predict(linear_, scaled(move.share * std::min(move.t, 1.0), move.step));
    return;
  }
  assumed_ = shell_.strains(from);
  if (move.t == 0) return;
  const Strains by_arc =
      add_scaled(shell_.predict(linear_, add_scaled(move.bend, move.share, move.step)), 1, excess_);
  const double t = std::min(move.t, 1.0);
  assumed_ = add_scaled(assumed_, t, add_scaled(by_step_, -1, assumed_));
  assumed_ = add_scaled(assumed_, t * t, add_scaled(by_arc, -1, by_step_));
}

}  // namespace muslin
