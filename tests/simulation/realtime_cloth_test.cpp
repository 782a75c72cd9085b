#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <atomic>
#include <cstdlib>
#include <numeric>

#include "base/floats.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "geometry/grid.hpp"
#include "geometry/shapes.hpp"
#include "muslin/realtime.hpp"
#include "support/helpers.hpp"

namespace {
std::atomic<long> allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace muslin {
namespace {

using testing::HasSubstr;

ClothSetup square_of(int cells, double side = 0.4) {
  const std::vector<double> line = evenly_spaced(-side / 2, side / 2, cells);
  return {.mesh = grid_sheet(line, line), .fabric = test_fabric(0.018)};
}

std::vector<Float3> after(RealtimeCloth& cloth, int frames) {
  for (int frame = 0; frame < frames; ++frame) cloth.step(1.0 / 60);
  return {cloth.positions().begin(), cloth.positions().end()};
}

ClothSetup over_a_ball_and_a_box() {
  ClothSetup setup = square_of(40);
  setup.colliders = {{.shape = Sphere{{0, -0.11, 0}, 0.1}},
                     {.shape = weld(box_solid({0, -0.2, 0}, {0.6, 0.1, 0.6})).mesh}};
  return setup;
}

TEST(RealtimeCloth, GivesTheSameBitsOnAnyNumberOfThreads) {
  std::array<std::vector<Float3>, 2> ends;
  for (int threads = 1; threads <= 2; ++threads) {
    with_threads(threads, [&] {
      RealtimeCloth cloth(over_a_ball_and_a_box());
      ends[threads - 1] = after(cloth, 30);
    });
  }
  EXPECT_LT(mean(ends[0], &Float3::y), -0.05);
  EXPECT_TRUE(ends[0] == ends[1]);
}

TEST(RealtimeCloth, MovesAlikeOnEveryInstructionSet) {
  const auto height = [] {
    RealtimeCloth cloth(over_a_ball_and_a_box());
    return mean(after(cloth, 15), &Float3::y);
  };
  const double usual = height();
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_NEAR(height(), usual, 1e-3) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(RealtimeCloth, AllocatesNothingInAStep) {
  ClothSetup hanging = square_of(80);
  hanging.self_contact = false;
  hanging.pins = {0, 80};
  for (const ClothSetup& setup : {over_a_ball_and_a_box(), hanging}) {
    with_threads(1, [&] {
      RealtimeCloth cloth(setup);
      cloth.set_wind({1, 0, 0});
      cloth.step(1.0 / 60);
      const long before = allocations;
      for (int frame = 0; frame < 30; ++frame) cloth.step(1.0 / 60);
      EXPECT_EQ(allocations, before);
      EXPECT_GT(before, 0);
    });
  }
}

TEST(RealtimeCloth, AStiffBallKeepsItsShapeOnAFloor) {
  ClothSetup setup{.mesh = weld(capsule_solid({}, {}, 0.05)).mesh, .fabric = test_fabric(0.1)};
  setup.colliders = {{.shape = weld(box_solid({0, -0.11, 0}, {1, 0.1, 1})).mesh}};
  RealtimeCloth cloth(setup);
  const std::vector<Float3> end = after(cloth, 20);
  const Float3 middle = 1.0F / count(end) * std::reduce(end.begin(), end.end());
  EXPECT_LT(middle.y, -0.005);
  for (const Float3 point : end) ASSERT_NEAR(norm(widened(point - middle)), 0.05, 0.003);
}

TEST(RealtimeCloth, AFastColliderDoesNotPassThrough) {
  const Vec3 start{0, -0.3, 0};
  for (const Collider& collider :
       {Collider{.shape = Sphere{start, 0.12}},
        Collider{.shape = weld(box_solid(start, {0.2, 0.005, 0.2})).mesh}}) {
    ClothSetup setup = square_of(20);
    setup.colliders = {collider};
    RealtimeCloth cloth(setup);
    cloth.move_collider(0, {0, 0.8, 0});  // 48 m/s
    const std::vector<Float3> end = after(cloth, 1);
    EXPECT_GT(end[end.size() / 2].y, 0.45);
  }
}

TEST(RealtimeCloth, ReboundsByItsRestitution) {
  for (const double restitution : {0.0, 0.6}) {
    ClothSetup setup = square_of(4);
    setup.fabric.weight = 1.5;  // So that the air hardly matters.
    setup.colliders = {{.shape = Sphere{{0, -100.05, 0}, 100}}};
    setup.settings.restitution = restitution;
    RealtimeCloth cloth(setup);
    double lowest = 0;
    double rebound = 0;
    for (int frame = 0; frame < 15; ++frame) {
      const double height = mean(after(cloth, 1), &Float3::y);
      lowest = std::min(lowest, height);
      rebound = std::max(rebound, height + 0.049) * (lowest < -0.04 ? 1 : 0);
    }
    EXPECT_NEAR(rebound, restitution > 0 ? 0.049 * square(restitution) : 0, 0.004);
  }
}

TEST(RealtimeCloth, APinFollowsItsTarget) {
  ClothSetup setup = square_of(10);
  setup.pins = {3};
  RealtimeCloth cloth(setup);
  cloth.move_pin(0, {0.1, 0.2, 0.3});
  cloth.step(0.5);
  EXPECT_LT(norm(widened(cloth.positions()[3]) - Vec3{0.1, 0.2, 0.3}), 1e-6);
  EXPECT_LT(mean(cloth.positions(), &Float3::y), 0.1);
}

TEST(RealtimeCloth, ACapsuleTurnsUnderIt) {
  ClothSetup setup = square_of(20, 0.2);
  setup.colliders = {{.shape = Capsule{{-0.3, -0.022, 0}, {0.3, -0.022, 0}, 0.02}, .friction = 1}};
  RealtimeCloth cloth(setup);
  after(cloth, 30);
  for (int frame = 1; frame <= 60; ++frame) {
    cloth.move_collider(0, {}, {0, pi / 2 * frame / 60, 0});
    cloth.step(1.0 / 60);
  }
  const Float3 end_of_ridge = cloth.positions()[10 * 21];
  EXPECT_NEAR(std::abs(end_of_ridge.z), 0.1, 0.01);
  EXPECT_NEAR(end_of_ridge.y, 0, 0.005);
}

TEST(RealtimeCloth, ASkinLeadsItThroughATeleportAndAReset) {
  ClothSetup setup = square_of(10);
  setup.skin.assign(setup.mesh.positions.size(), {.max_distance = 0.02});
  RealtimeCloth cloth(setup);
  EXPECT_NEAR(mean(after(cloth, 30), &Float3::y), -0.02, 0.001);
  cloth.teleport({50, 1, 0});
  EXPECT_NEAR(mean(after(cloth, 1), &Float3::y), 0.98, 0.001);
  const Joint joint{{{1, 0, 0, 50}, {0, 1, 0, 1.1}, {0, 0, 1, 0}}};
  cloth.move_joints({&joint, 1});
  cloth.reset();
  EXPECT_NEAR(mean(after(cloth, 0), &Float3::y), 1.1, 1e-5);
}

TEST(RealtimeCloth, RefusesBadArguments) {
  const auto error_with = [](const auto& change) {
    ClothSetup setup = square_of(2);
    change(setup);
    return error_from([&] { RealtimeCloth{setup}; });
  };
  EXPECT_THAT(error_with([](ClothSetup& s) { s.pins = {9}; }), HasSubstr("no vertex 9"));
  EXPECT_THAT(error_with([](ClothSetup& s) { s.mesh.triangles[0][0] = -1; }),
              HasSubstr("vertex -1"));
  EXPECT_THAT(error_with([](ClothSetup& s) { s.mesh.positions[0].x = NAN; }), HasSubstr("number"));
  EXPECT_THAT(error_with([](ClothSetup& s) { s.mesh.triangles.resize(1); }),
              HasSubstr("in no tri"));
  RealtimeCloth cloth(square_of(2));
  EXPECT_THAT(error_from([&] { cloth.step(-1); }), HasSubstr("0 to 1 s"));
  EXPECT_THAT(error_from([&] { cloth.move_collider(0, {}); }), HasSubstr("no collider 0"));
}

}  // namespace
}  // namespace muslin
