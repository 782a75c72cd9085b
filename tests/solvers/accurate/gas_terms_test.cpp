#include "solvers/accurate/gas_terms.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "geometry/shapes.hpp"
#include "solvers/accurate/vectors.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

TEST(GasTerms, ForceAndTurningMatchFiniteDifferences) {
  Mesh mesh = weld(sphere_sheet({1, 2, 3}, 0.1, 0.06)).mesh;
  Chamber chamber{.triangles = std::vector<int>(mesh.triangles.size())};
  std::iota(chamber.triangles.begin(), chamber.triangles.end(), 0);
  for (Triangle& triangle : mesh.triangles) {
    chamber.inward.push_back(chamber.inward.size() % 3 == 0);
    if (chamber.inward.back()) std::swap(triangle[0], triangle[1]);
  }
  chamber.enclose(mesh.triangles);
  Model model(mesh, test_fabric(0.02), {});
  model.chambers = {chamber};
  const std::array laws{PressureLaw{.pressure = 300}};
  GasTerms gas(model, laws);

  Random random(1);
  std::vector<double> change(model.inertia.size());
  for (double& value : change) value = 1e-4 * random.normal();
  std::vector<double> forces(change.size());
  std::vector<double> hessians(mesh.triangles.size() * element_hessian_size);
  gas.linearise(mesh.positions);
  gas.assume(change, 1);
  gas.add_forces(forces);
  gas.add_turning(mesh.positions, 1, hessians);

  const auto energy = [&](double share) {
    return gas.energy(moved(pose_of(mesh), change, share).positions);
  };
  EXPECT_NEAR(-dot(forces, change) / ((energy(1) - energy(-1)) / 2), 1, 1e-4);
  EXPECT_NEAR(curvature_along(mesh, hessians, change) / (energy(1) + energy(-1) - 2 * energy(0)), 1,
              1e-5);
}

}  // namespace
}  // namespace muslin
