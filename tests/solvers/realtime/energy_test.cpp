#include <gtest/gtest.h>

#include "physics/shell/shell.hpp"
#include "scene/build_model.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

/// Kinetic, of gravity and elastic, J.
double energy_of(const Model& model, const State& state) {
  double sum = Shell(model).energy(state.pose);
  for (int i = 0; i < model.vertices(); ++i) {
    sum += model.masses[i] * (dot(state.velocities[i], state.velocities[i]) / 2 -
                              dot(model.gravity, state.pose.positions[i]));
  }
  return sum;
}

/// A level sheet that swings from two corners, and in odd scenes strikes a ball.
Scene swinging_sheet(int seed) {
  Random random(seed);
  const double side = random.uniform(0.2, 1);
  const int cells = 10 + 4 * seed;
  Scene scene{
      .solver = Solver::realtime,
      .cloths = {{.shape = Scene::Rectangle{.size = {side, side}, .resolution = side / cells},
                  .fabric = test_fabric(random.uniform(0.01, 0.04), 2),
                  .pins = {{.selection = std::vector{0, cells}}}}}};
  if (seed % 2 == 1) scene.colliders = {{.shape = Sphere{{0, -0.6 * side, 0}, side / 5}}};
  return scene;
}

TEST(RealtimeSolver, NeverGainsEnergy) {
  for (int seed = 0; seed < 6; ++seed) {
    PreparedScene scene = prepare(swinging_sheet(seed));
    Simulator simulator = simulator_for(scene, solver_settings(scene));
    std::vector<double> energies;
    while (simulator.frame() < 180) {
      if (simulator.frame() % 15 == 0) {
        energies.push_back(energy_of(simulator.model(), simulator.state()));
      }
      simulator.advance({.air = {.density = 0}});
    }
    const double lost = energies.front() - energies.back();
    for (int i = 1; i < count(energies); ++i) {
      EXPECT_LT(energies[i] - energies[i - 1], 1e-3 * lost) << seed << ", " << i;
    }
  }
}

}  // namespace
}  // namespace muslin
