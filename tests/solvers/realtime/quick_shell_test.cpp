#include "solvers/realtime/shell/quick_shell.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "geometry/grid.hpp"
#include "physics/shell/shell.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

/// About as stiff in bending as in stretch, so that both count.
Model irregular_patch(Random& random) {
  constexpr int cells = 5;
  const std::vector<double> ticks = evenly_spaced(0, 0.1, cells);
  PinnedMesh sheet{.mesh = grid_sheet(ticks, ticks)};
  make_irregular(sheet, 0.1 / cells, random);
  return {sheet.mesh, Fabric{.weight = 0.15,
                             .stretch = {.warp = 30, .weft = 10, .shear = 2},
                             .bending = {.warp = 4e-4, .weft = 1e-4, .bias = 3e-4}}};
}

/// Once its directors have come to rest. The pose gets those.
std::vector<Vec3> quick_forces(const Model& model, Pose& pose) {
  std::vector<int> order(model.rest.size());
  std::iota(order.begin(), order.end(), 0);
  QuickShell shell({model, order});
  shell.connect(model.mesh.triangles, model.vertices());
  Particles particles(model.vertices(), 0);
  for (int i = 0; i < particles.cloth; ++i) {
    particles.points[i] = particles.bases[i] = narrowed(pose.positions[i]);
    shell.directors().values[i] = narrowed(pose.directors[i]);
  }
  shell.prepare(particles, 1);
  shell.start(particles, {});
  std::vector<Float3> sums(particles.cloth);
  for (int pass = 0; pass < 1000; ++pass) {
    shell.stretch(particles);
    shell.bend(particles);
    shell.collect(Run(0, particles.cloth), sums);
  }
  std::vector<Vec3> forces;
  for (int i = 0; i < particles.cloth; ++i) {
    forces.push_back(widened(sums[i]));
    pose.directors[i] = normalized(widened(shell.directors().values[i]));
  }
  return forces;
}

TEST(QuickShell, HasTheForcesOfTheAccurateShellsEnergy) {
  for (int seed = 0; seed < 5; ++seed) {
    Random random(seed);
    const Model model = irregular_patch(random);
    Mesh crumpled = model.mesh;
    for (Vec3& point : crumpled.positions) {
      point += 1e-3 * Vec3{random.normal(), random.normal(), random.normal()};
    }
    Pose pose = pose_of(crumpled);
    const std::vector<Vec3> forces = quick_forces(model, pose);

    const Shell shell(model);
    double error = 0;
    double size = 0;
    for (int unknown = 0; unknown < vertex_size * model.vertices(); ++unknown) {
      constexpr double h = 1e-7;
      std::vector<double> change(vertex_size * forces.size());
      change[unknown] = 1;
      const double slope =
          (shell.energy(moved(pose, change, h)) - shell.energy(moved(pose, change, -h))) / (2 * h);
      if (unknown % vertex_size >= 3) {
        EXPECT_NEAR(slope, 0, 1e-6);  // No torque is left on a director.
        continue;
      }
      error += square(slope + component(forces[unknown / vertex_size], unknown % vertex_size));
      size += square(slope);
    }
    EXPECT_LT(std::sqrt(error / size), 1e-3);
  }
}

}  // namespace
}  // namespace muslin
