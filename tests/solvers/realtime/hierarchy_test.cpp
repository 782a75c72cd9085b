#include "solvers/realtime/hierarchy/hierarchy.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "geometry/grid.hpp"
#include "geometry/triangle.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

constexpr int sheet_cells = 24;
constexpr double sheet_side = 0.24;

Mesh sheet_of(bool irregular) {
  const std::vector<double> line = evenly_spaced(-sheet_side / 2, sheet_side / 2, sheet_cells);
  PinnedMesh sheet{.mesh = grid_sheet(line, line)};
  Random random(1);
  if (irregular) make_irregular(sheet, sheet_side / sheet_cells, random);
  return sheet.mesh;
}

Level level_of(const Model& model) {
  std::vector<int> vertices(model.mesh.positions.size());
  std::iota(vertices.begin(), vertices.end(), 0);
  return finest_level(model, vertices, std::vector<bool>(vertices.size()));
}

/// The elastic forces of all the levels, in N, when the cloth has these positions.
std::vector<Vec3> forces_at(const Model& model, double step, const std::vector<Vec3>& positions) {
  const Level level = level_of(model);
  Hierarchy hierarchy(level, {.step = step, .damping_steps = 0.5}, true);
  Particles particles(count(positions), 0);
  std::ranges::transform(positions, particles.positions.begin(), narrowed);
  hierarchy.take_forces(particles.positions, particles.velocities, step, {.renew = true});
  hierarchy.integrate({.step = 1}, particles);
  std::vector<Vec3> forces(positions.size());
  for (int i = 0; i < count(forces); ++i) {
    forces[i] = level.particles[i].mass * widened(particles.velocities[i]);
  }
  return forces;
}

/// The energy's derivative along a family of shapes: the shell's by finite differences, and the
/// hierarchy's from its forces.
std::array<double, 2> slopes_of(const Model& model, double step, const auto& shape) {
  const auto mesh_at = [&](double amount) {
    Mesh mesh = model.mesh;
    for (Vec3& position : mesh.positions) position = shape(position, amount);
    return mesh;
  };
  constexpr double change = 1e-3;
  const Mesh before = mesh_at(1 - change);
  const Mesh after = mesh_at(1 + change);
  const std::vector<Vec3> forces = forces_at(model, step, mesh_at(1).positions);
  double work = 0;
  for (int i = 0; i < count(forces); ++i) {
    work -= dot(forces[i], after.positions[i] - before.positions[i]);
  }
  const Shell shell(model);
  return {shell.energy(pose_of(after)) - shell.energy(pose_of(before)), work};
}

TEST(Hierarchy, IsAsStiffAsTheFabricInTensionAtAnyStep) {
  Fabric fabric = test_fabric(0.02);
  fabric.stretch = {.warp = 900, .weft = 300, .shear = 30};
  for (const bool irregular : {false, true}) {
    const Model model(sheet_of(irregular), fabric);
    for (const double step : {1e-5, 1e-4, 2e-4}) {
      const auto [exact, own] = slopes_of(model, step, [](Vec3 at, double amount) {
        return Vec3{at.x * (1 + 0.02 * amount), 0, at.z * (1 + 0.01 * amount)};
      });
      EXPECT_NEAR(own / exact, 1, 0.04) << irregular << ' ' << step;
    }
  }
}

TEST(Hierarchy, ShearsAsTheShellDoes) {
  const Model model(sheet_of(true), test_fabric(0.02));
  const auto [exact, own] = slopes_of(model, 1e-5, [](Vec3 at, double amount) {
    return Vec3{at.x + at.z * std::sin(0.3 * amount), 0, at.z * std::cos(0.3 * amount)};
  });
  EXPECT_NEAR(own / exact, 1, 0.01);
}

TEST(Hierarchy, BendsAsTheFabricDoesInEveryDirectionOnAnyMesh) {
  const Fabric fabric = test_fabric(0.02, 3);
  for (const bool irregular : {false, true}) {
    const Level level = level_of(Model(sheet_of(irregular), fabric));
    const std::vector<Bend> bends = fit_bends(level);
    for (const auto& [angle, rigidity] : {std::pair{0.0, fabric.bending.weft},
                                          {pi / 4, bias_rigidity(fabric.bending)},
                                          {-pi / 4, bias_rigidity(fabric.bending)},
                                          {pi / 2, fabric.bending.warp}}) {
      double twice_energy = 0;
      for (const Bend& bend : bends) {
        Vec3 sums;
        for (const auto& [particle, weights] : bend.terms) {
          sums += square(dot(from_above(level.rest[particle]), direction_at(angle))) / 2 * weights;
        }
        twice_energy += dot(sums, sums);
      }
      EXPECT_NEAR(twice_energy / square(sheet_side) / rigidity, 1, 0.05)
          << irregular << ' ' << angle;
    }
  }
}

TEST(Hierarchy, CoarseLevelsHardlyResistAFold) {
  const Model model(sheet_of(false), test_fabric(0.005));
  std::vector<Vec3> folded = model.mesh.positions;
  for (Vec3& at : folded) at = {std::min(at.x, 0.0), std::max(at.x, 0.0), at.z};
  const auto largest = [&](double step) {
    return norm(
        std::ranges::max(forces_at(model, step, folded), {}, [](Vec3 a) { return norm(a); }));
  };
  const double with_one_level = largest(1e-5);
  EXPECT_GT(with_one_level, 0);
  EXPECT_LT(largest(3e-4), 1.5 * with_one_level);
}

TEST(Hierarchy, ItsForcesSumToNothing) {
  const Model model(sheet_of(true), test_fabric(0.03));
  std::vector<Vec3> positions = model.mesh.positions;
  for (Vec3& at : positions) at = {1.02 * at.x, 0.01 * std::sin(30 * at.x + 20 * at.z), at.z};
  Vec3 sum;
  double sizes = 0;
  for (const Vec3 force : forces_at(model, 3e-4, positions)) {
    sum += force;
    sizes += norm(force);
  }
  EXPECT_LT(norm(sum), 1e-5 * sizes);
}

}  // namespace
}  // namespace muslin
