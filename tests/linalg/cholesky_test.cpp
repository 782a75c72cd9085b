#include "linalg/cholesky.hpp"

#include <gtest/gtest.h>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace muslin {
namespace {

/// Positive semidefinite elements of mixed sizes, which mostly join unknowns with nearby numbers.
struct RandomSystem {
  RandomSystem(int size, std::uint64_t seed) : pattern(size), diagonal(size, 0.1), solution(size) {
    Random random(seed);
    for (double& entry : solution) entry = random.normal();
    for (const double entry : solution) right_side.push_back(0.1 * entry);
    for (int element = 0; element < size; ++element) add_element(element, random);
  }

  void add_element(int first, Random& random) {
    std::vector<int> unknowns{first};
    for (int next = first, left = random.below(12); left > 0; --left) {
      next += 1 + random.below(9);
      unknowns.insert(unknowns.begin() + random.below(count(unknowns) + 1),
                      next < pattern.size() ? next : no_unknown);
    }
    pattern.add_element(unknowns, {first + 20 * random.normal(), random.normal(), 0});
    std::vector<double> factor;
    double product = 0;
    for (const int unknown : unknowns) {
      factor.push_back(random.normal());
      for (const double earlier : factor) values.push_back(factor.back() * earlier);
      if (unknown != no_unknown) product += factor.back() * solution[unknown];
    }
    for (int i = 0; i < count(unknowns); ++i) {
      if (unknowns[i] != no_unknown) right_side[unknowns[i]] += factor[i] * product;
    }
  }

  [[nodiscard]] std::vector<double> solve() const {
    const EliminationTree tree = dissect(pattern);
    Cholesky cholesky(tree);
    EXPECT_TRUE(cholesky.factorise(values, diagonal));
    return cholesky.solve(right_side);
  }

  Pattern pattern;
  std::vector<double> values;
  std::vector<double> diagonal;
  std::vector<double> solution;
  std::vector<double> right_side;
};

TEST(Cholesky, SolvesSystemsOfEverySize) {
  for (const int size : {1, 2, 3, 4, 5, 17, 24, 25, 100, 1500}) {
    const RandomSystem system(size, size);
    const std::vector<double> solution = system.solve();
    for (int i = 0; i < size; ++i) ASSERT_NEAR(solution[i], system.solution[i], 1e-10) << size;
  }
}

TEST(Cholesky, GivesTheSameBitsOnOneThreadAndMany) {
  const RandomSystem system(4000, 1);
  std::vector<double> alone;
  with_threads(1, [&] { alone = system.solve(); });
  EXPECT_EQ(alone, system.solve());
}

TEST(Cholesky, ReportsAnIndefiniteMatrixAndRecovers) {
  RandomSystem system(500, 2);
  const EliminationTree tree = dissect(system.pattern);
  Cholesky cholesky(tree);
  system.diagonal[250] = -1000;
  EXPECT_FALSE(cholesky.factorise(system.values, system.diagonal));
  system.diagonal[250] = 0.1;
  ASSERT_TRUE(cholesky.factorise(system.values, system.diagonal));
  EXPECT_NEAR(cholesky.solve(system.right_side)[250], system.solution[250], 1e-10);
}

}  // namespace
}  // namespace muslin
