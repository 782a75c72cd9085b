#include "yarn/ground.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/random.hpp"
#include "geometry/shapes.hpp"
#include "yarn/course.hpp"
#include "yarn/unwrap.hpp"

namespace muslin {
namespace {

/// The area that the threads' lanes cover.
double covered(const Ground& ground, ThreadDirection direction) {
  const Sett sett(WeaveLook(), direction);
  double area = 0;
  for (const Course& course : find_courses(ground, sett, direction, std::nullopt, ground.rest)) {
    area += (course.ends[1].along - course.ends[0].along) * sett.mean_spacing();
  }
  return area;
}

RC_GTEST_PROP(Ground, ThreadsCoverAnyLayoutOnce, (std::uint64_t seed)) {
  Random random(seed);
  PolyMesh mesh = rectangle_sheet({0.2, 0.1}, {6, 4}, {});
  const Vec2 scale{random.uniform(0.5, 4) * (random.below(2) == 0 ? 1 : -1),
                   random.uniform(0.5, 4)};
  const bool is_folded = random.below(2) == 0;  // Its halves mirror each other in UV.
  const double middle = mesh.uvs[3].x;
  for (Vec2& uv : mesh.uvs) {
    uv = {3 + scale.x * (is_folded ? std::abs(uv.x - middle) : uv.x), scale.y * uv.y};
  }
  std::erase_if(mesh.faces, [&](const auto& /*face*/) { return random.below(5) == 0; });
  for (PolyMesh::Face& face : mesh.faces) {
    if (random.below(10) == 0) std::ranges::reverse(face);
  }
  const Ground ground = lay_out(mesh, mesh.positions, random.uniform(0, 2 * pi), 0);
  for (const ThreadDirection direction : directions) {
    RC_ASSERT(std::abs(covered(ground, direction) / ground.area - 1) < 0.01);
  }
}

TEST(Ground, AThreadThroughTheVerticesIsNeitherLostNorDoubled) {
  PolyMesh mesh = rectangle_sheet({0.002, 0.002}, {8, 8}, {});
  const Ground ground = lay_out(mesh, mesh.positions, 0, 0);
  for (const ThreadDirection direction : directions) {
    EXPECT_NEAR(covered(ground, direction), 4e-6, 1e-12);
  }
}

TEST(Unwrap, AConeIsFlattenedWithoutStrain) {
  const PolyMesh mesh = unwrapped(tube_sheet({0, 0, 0}, {0, 0.5, 0}, {0.3, 0.1}, 0.03));
  for (const PolyMesh::Face& face : mesh.faces) {
    const double length = norm(mesh.positions[face[0].vertex] - mesh.positions[face[1].vertex]);
    EXPECT_NEAR(norm(mesh.uvs[face[0].uv] - mesh.uvs[face[1].uv]) / length, 1, 0.01);
  }
}

}  // namespace
}  // namespace muslin
