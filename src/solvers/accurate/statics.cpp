#include "solvers/accurate/statics.hpp"

#include "solvers/accurate/newton.hpp"
#include "solvers/accurate/safe_path.hpp"

namespace muslin {
namespace {

constexpr double regularisation_at_rest = 0.05;  // A short step proves rest only below this.
constexpr Newton::Settings newton_at_rest{.largest_turn = 0.5};

}  // namespace

StaticReport settle(const Model& model, const EliminationTree& plan, Pose& pose,
                    const StaticSettings& settings) {
  return settle(model, model.shell, plan, pose, settings);
}

StaticReport settle(const Model& model, const Shell& shell, const EliminationTree& plan, Pose& pose,
                    const StaticSettings& settings) {
  const double negligible = settings.tolerance * extent(model.mesh);
  const Loads loads = weight_at(model, pose.positions);
  LinearSystem system(model.mesh, model.held, plan);
  Newton newton(model, shell, loads, system,
                {.pose = pose, .regularisation = settings.first_regularisation}, newton_at_rest);
  StaticReport report;
  while (!report.converged) {
    const auto step = newton.step({}, negligible, settings.max_factorisations);
    if (!step) break;
    report.converged =
        step->longest_move < negligible && step->regularisation <= regularisation_at_rest;
  }
  pose = newton.iterate().pose;
  report.factorisations = newton.factorisations();
  return report;
}

StaticReport settle_with_contact(const Model& model, const EliminationTree& plan,
                                 const Surfaces& surfaces, Pose& pose,
                                 const StaticSettings& settings) {
  const double negligible = settings.tolerance * extent(model.mesh);
  const Loads loads = weight_at(model, pose.positions);
  LinearSystem system(model.mesh, model.held, plan);
  Newton newton(model, model.shell, loads, system,
                {.pose = pose, .regularisation = settings.first_regularisation}, newton_at_rest);
  TrianglePairs pairs(surfaces);
  SafePath path(surfaces, pairs, pose.positions, exemptions_of(model.held), {}, {});
  StaticReport report;
  while (!report.converged) {
    const auto step = newton.step(path.contacts(), negligible, settings.max_factorisations);
    if (!step) break;
    if (!path.head_for(newton.points(), true)) continue;
    pose = newton.iterate().pose;
    report.converged = step->longest_move < negligible &&
                       step->regularisation <= regularisation_at_rest && path.forces_fit();
  }
  report.factorisations = newton.factorisations();
  return report;
}

}  // namespace muslin
