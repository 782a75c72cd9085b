#include "solvers/realtime/hierarchy/hierarchy.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <numeric>

#include "geometry/grid.hpp"
#include "geometry/triangle.hpp"
#include "solvers/realtime/hierarchy/torn_levels.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

constexpr float vertex_mass = 1e-4F;  // kg
constexpr double tension = 2000;      // N/m
constexpr float long_step = 7e-4F;    // s: several times what the mesh alone could take.

/// A drumhead, whose stiffness is the cotangent matrix.
struct Drum {
  explicit Drum(
      Mesh own, const std::function<double()>& next_factor = [] { return 1; })
      : mesh(std::move(own)) {
    for (const Triangle& triangle : mesh.triangles) {
      const auto corners = gather(mesh.positions, triangle);
      const double factor = next_factor();
      Stiffness& matrix = stiffness.emplace_back();
      for (int i = 0; i < 9; ++i) {
        matrix[i / 3][i % 3] = factor * tension / (4 * norm(area_vector(corners))) *
                               dot(corners[next(i / 3)] - corners[previous(i / 3)],
                                   corners[next(i % 3)] - corners[previous(i % 3)]);
      }
    }
    levels = levels_of(mesh, stiffness);
  }

  [[nodiscard]] std::vector<double> loads_for(const std::vector<double>& motion) const {
    std::vector<double> loads(motion.size());
    for (int index = 0; index < count(stiffness); ++index) {
      const Triangle& own = mesh.triangles[index];
      for (int i = 0; i < 9; ++i) {
        loads[own[i / 3]] += stiffness[index][i / 3][i % 3] * motion[own[i % 3]];
      }
    }
    return loads;
  }

  Mesh mesh;
  std::vector<Stiffness> stiffness;
  std::vector<Level> levels;
};

Mesh drumhead(int cells, int seed) {
  const std::vector<double> ticks = evenly_spaced(0, 1, cells);
  PinnedMesh sheet{.mesh = grid_sheet(ticks, ticks)};
  Random random(seed);
  if (seed > 0) make_irregular(sheet, 1.0 / cells, random);
  return sheet.mesh;
}

/// With the masses that let Verlet's step just be stable.
Hierarchy hierarchy_for(const std::vector<Level>& levels) {
  const std::size_t size = levels[0].springs.size();
  Hierarchy hierarchy(levels, std::vector(size, vertex_mass));
  hierarchy.set_inertia(std::vector(size, Inertia{vertex_mass, square(long_step) / 4}));
  return hierarchy;
}

std::vector<double> accelerations_for(const std::vector<double>& forces, Hierarchy& hierarchy) {
  for (int i = 0; i < count(forces); ++i) hierarchy.values()[i] = narrowed({forces[i], 0, 0});
  const auto nothing = [](int /*run*/) {};
  hierarchy.accelerate(nothing, nothing);
  std::vector<double> accelerations;
  for (const Float3 value : hierarchy.values().first(forces.size())) {
    accelerations.push_back(value.x);
  }
  return accelerations;
}

std::vector<double> noise(std::size_t size, int seed) {
  Random random(seed);
  std::vector<double> values(size);
  for (double& value : values) value = random.uniform(-1, 2);
  return values;
}

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// By the power method, rad/s.
double highest_frequency(const Drum& drum, Hierarchy& hierarchy) {
  std::vector<double> motion = noise(drum.mesh.positions.size(), 3);
  double growth = 0;
  for (int done = 0; done < 200; ++done) {
    motion = accelerations_for(drum.loads_for(motion), hierarchy);
    growth = std::sqrt(inner(motion, motion));
    for (double& value : motion) value /= growth;
  }
  return std::sqrt(growth);
}

class AnyDrum : public testing::TestWithParam<int> {
 protected:
  Drum drum_{drumhead(30 + 7 * GetParam(), GetParam())};
  Hierarchy hierarchy_ = hierarchy_for(drum_.levels);
  std::size_t size_ = drum_.mesh.positions.size();
};

TEST_P(AnyDrum, HasLevelsOfAQuarterOrSo) {
  ASSERT_GE(drum_.levels.size(), 4);
  EXPECT_NEAR(1.0 * drum_.levels[1].sources.size() / size_, 0.25, 0.08);
  EXPECT_EQ(drum_.levels.back().sources.size(), 1);
}

TEST_P(AnyDrum, FallsWithItsTrueMass) {
  for (const double value :
       accelerations_for(std::vector<double>(size_, vertex_mass), hierarchy_)) {
    ASSERT_NEAR(value, 1, 1e-5);
  }
}

TEST_P(AnyDrum, GainsTheMomentumThatForcesGive) {
  const std::vector<double> forces = noise(size_, 1);
  const std::vector<double> ones(size_, 1);
  EXPECT_NEAR(
      vertex_mass * inner(accelerations_for(forces, hierarchy_), ones) / inner(forces, ones), 1,
      1e-5);
}

TEST_P(AnyDrum, HasASymmetricMassSoThatEnergyIsKept) {
  const std::vector<double> a = noise(size_, 1);
  const std::vector<double> b = noise(size_, 2);
  EXPECT_NEAR(
      inner(a, accelerations_for(b, hierarchy_)) / inner(b, accelerations_for(a, hierarchy_)), 1,
      1e-5);
}

TEST_P(AnyDrum, HasNoModeTooFastForTheStepAndWastesLittle) {
  EXPECT_LT(highest_frequency(drum_, hierarchy_) * long_step, 2);
  EXPECT_GT(highest_frequency(drum_, hierarchy_) * long_step, 1.4);
}

TEST(Hierarchy, IsStableWithFinsOfTwoFaces) {
  Mesh mesh = drumhead(20, 1);
  for (int index = 0; index < 700; index += 53) {
    const auto [a, b, c] = mesh.triangles[index];
    const int tip = count(mesh.positions);
    mesh.positions.push_back(mesh.positions[c] + Vec3{0, 0.02, 0});
    mesh.positions.push_back(mesh.positions[a] + Vec3{0, 0.02, 0});
    mesh.triangles.insert(mesh.triangles.end(), {{b, tip, tip + 1}, {b, tip + 1, tip}});
  }
  const Drum drum(mesh);
  Hierarchy hierarchy = hierarchy_for(drum.levels);
  EXPECT_LT(highest_frequency(drum, hierarchy) * long_step, 2);
}

TEST(Hierarchy, IsStableWhereWeightAndStiffnessVaryWildly) {
  for (int seed = 1; seed <= 40; ++seed) {
    Random random(seed);
    const double usual = std::pow(0.1, seed % 4);
    const auto rarely = [&](double factor) { return random.uniform(0, 1) < 0.03 ? factor : 1; };
    const Drum drum(drumhead(24, seed), [&] { return usual * rarely(seed % 3 > 0 ? 300 : 1); });
    std::vector<float> masses;
    std::vector<Inertia> inertia;
    while (masses.size() < drum.mesh.positions.size()) {
      masses.push_back(vertex_mass * rarely(0.02) * rarely(10));
      inertia.push_back({masses.back(), square(long_step) / 4});
    }
    Hierarchy hierarchy(drum.levels, masses);
    hierarchy.set_inertia(inertia);
    EXPECT_LT(highest_frequency(drum, hierarchy) * long_step, 2) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Hierarchy, AnyDrum, testing::Range(0, 4));

TEST(Hierarchy, NothingReachesAcrossATear) {
  constexpr int cells = 32;
  const Drum drum(drumhead(cells, 0));
  Mesh torn = drum.mesh;
  const auto side_of = [](Vec3 place) { return place.x - 13.0 / cells; };
  std::vector<int> originals;
  std::vector<bool> is_beyond;
  for (const Vec3 place : torn.positions) is_beyond.push_back(side_of(place) > 1e-9);
  for (Triangle& triangle : torn.triangles) {
    if (side_of(centre(gather(torn.positions, triangle))) < 0) continue;
    for (int& corner : triangle) {
      if (is_beyond[corner]) continue;
      if (std::ranges::count(originals, corner) == 0) originals.push_back(corner);
      corner = count(torn.positions) + (std::ranges::find(originals, corner) - originals.begin());
    }
  }
  ASSERT_EQ(originals.size(), cells + 1);
  is_beyond.resize(is_beyond.size() + originals.size(), true);

  Hierarchy hierarchy = hierarchy_for(torn_levels(drum.levels, originals, torn.triangles));
  std::vector<double> forces(is_beyond.begin(), is_beyond.end());
  const std::vector<double> accelerations = accelerations_for(forces, hierarchy);
  for (int i = 0; i < count(forces); ++i) {
    ASSERT_NEAR(vertex_mass * accelerations[i], forces[i], 1e-5);
  }
}

}  // namespace
}  // namespace muslin
