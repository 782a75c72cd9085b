// One drape at a bending length of 18 mm, against plain Newton on the same energy: one thread, no
// coarse start, Eigen's LDLT, and the coarsest uniform mesh that is as accurate as the default.
#include <fmt/core.h>

#include <Eigen/SparseCholesky>
#include <numeric>

#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "common.hpp"
#include "lab/instruments/drapemeter.hpp"
#include "lab/instruments/specimen.hpp"
#include "muslin/calibrate.hpp"
#include "muslin/lab.hpp"

namespace muslin {
namespace {

constexpr int drops = 4;

/// Newton's method with a backtracking line search and a mass term that decays. Returns its count
/// of factorisations.
int plain_newton(const StaticModel& model, Pose& pose, double tolerance) {
  std::vector<double> weight(model.held.size());
  for (int v = 0; v < count(pose.positions); ++v) {
    add_to_position(weight, v, model.masses[v] * model.gravity);
  }
  AssembledHessian hessian(model);
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
  Derivatives derivatives;
  std::vector<double> step(weight.size());
  Eigen::Map<Eigen::VectorXd> step_vector(step.data(), count(step));
  constexpr double rate_at_rest = 16;  // 1/s2, as in Muslin's own test of rest.
  double rate = 1000;
  for (int factorisations = 1; factorisations < 5000; ++factorisations) {
    differentiate(model, pose, derivatives);
    const auto& matrix = hessian.assemble(derivatives.hessian.triangles, rate);
    if (factorisations == 1) solver.analyzePattern(matrix);
    solver.factorize(matrix);
    if (solver.info() != Eigen::Success || solver.vectorD().minCoeff() <= 0) {
      rate *= 4;
      continue;
    }
    for (int i = 0; i < count(step); ++i) {
      step[i] = model.held[i] ? 0 : weight[i] - derivatives.gradient[i];
    }
    step_vector = solver.solve(step_vector).eval();

    const double energy = model.shell.energy(pose);
    const double work = std::inner_product(step.begin(), step.end(), weight.begin(), 0.0);
    double share = 1;
    while (share > 1e-6 &&
           !(model.shell.energy(moved(pose, step, share)) - share * work < energy)) {
      share /= 2;
    }
    pose = moved(pose, step, share);

    double longest = 0;
    for (int v = 0; v < count(pose.positions); ++v) {
      longest = std::max(longest, norm(position_part(step, v)));
    }
    if (longest < tolerance * extent(model.mesh) && rate <= rate_at_rest) return factorisations;
    rate *= share == 1 ? 0.5 : 1;
  }
  throw std::runtime_error("plain Newton did not converge");
}

/// The membrane is stiffened in stages, without which plain Newton is slower still.
int plain_drop(Fabric fabric, double spacing, int index) {
  const PinnedMesh specimen = drape_specimen({}, spacing, Spacing::uniform);
  const Fabric::Stretch stretch = fabric.stretch;
  Pose pose;
  int factorisations = 0;
  for (const double limit : {10.0, 200.0, stretch.warp}) {
    fabric.stretch = {.warp = limit, .weft = limit, .shear = std::min(limit / 2, stretch.shear)};
    const StaticModel model(specimen.mesh, fabric, specimen.pinned);
    if (factorisations == 0) pose = disturbed_pose(model, {}, 0, index);
    factorisations += plain_newton(model, pose, limit < stretch.warp ? 3e-3 : 1e-4);
  }
  return factorisations;
}

/// The coefficient of each drop on a mesh. All start alike, so that they have the same folds.
std::vector<double> coefficients(const Fabric& fabric, double spacing, Spacing kind) {
  const Cascade cascade({drape_specimen({}, 0.008), drape_specimen({}, spacing, kind)}, fabric);
  std::vector<double> result(2 * drops);
  parallel_for(count(result), 1, [&](int index) {
    Pose pose = disturbed_pose(cascade.coarsest(), {}, 0, index);
    cascade.settle(pose);
    result[index] =
        measure_mesh({.positions = pose.positions, .triangles = cascade.finest().mesh.triangles},
                     {})
            .coefficient;
  });
  return result;
}

double equally_accurate_spacing(const Fabric& fabric) {
  const std::vector<double> reference = coefficients(fabric, 0.002, Spacing::graded);
  const auto error = [&](double spacing, Spacing kind) {
    const std::vector<double> own = coefficients(fabric, spacing, kind);
    double sum = 0;
    for (int i = 0; i < count(own); ++i) sum += square(own[i] - reference[i]);
    const double rms = std::sqrt(sum / count(own));
    fmt::print("  {} {:.1f} mm: {:.4f}\n", kind == Spacing::graded ? "graded " : "uniform",
               1000 * spacing, rms);
    return rms;
  };
  fmt::print("RMS error of the drape coefficient against a graded 2 mm mesh:\n");
  const double allowed = error(default_resolution({}), Spacing::graded);
  double spacing = 0.010;
  while (error(spacing, Spacing::uniform) > allowed && spacing > 0.0026) spacing -= 0.0005;
  return spacing;
}

void run() {
  const Fabric fabric = default_prior(0.15);
  const double spacing = equally_accurate_spacing(fabric);
  const auto seconds_per_drop = [](int threads, const auto& drop) {
    double total = 0;
    for (int index = 0; index < drops; ++index) {
      with_threads(threads, [&] { total += seconds_for([&] { drop(index); }); });
    }
    return total / drops;
  };
  int factorisations = 0;
  const double plain =
      seconds_per_drop(1, [&](int index) { factorisations += plain_drop(fabric, spacing, index); });
  fmt::print("Plain Newton:        {:.2f} s, {} factorisations\n", plain, factorisations / drops);
  for (const int threads : {1, 0}) {
    factorisations = 0;
    const double own = seconds_per_drop(threads, [&](int index) {
      factorisations +=
          Drapemeter{fabric, {}, default_resolution({})}.drop(0, index).report.factorisations;
    });
    fmt::print("Muslin, {} {:.2f} s, {} factorisations: {:.1f}x faster\n",
               threads == 1 ? "one thread: " : "all threads:", own, factorisations / drops,
               plain / own);
  }
}

}  // namespace
}  // namespace muslin

int main() { muslin::run(); }
