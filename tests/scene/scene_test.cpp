#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <unistd.h>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "formats/files/output.hpp"
#include "muslin/files.hpp"
#include "muslin/render.hpp"
#include "muslin/scene.hpp"
#include "muslin/scene_run.hpp"
#include "muslin/simulate.hpp"
#include "support/helpers.hpp"

namespace muslin {
namespace {

using testing::HasSubstr;

Scene towel_on_a_ball() {
  return {.duration = 0.1,
          .cloths = {{.name = "towel",
                      .shape = Scene::Rectangle{.size = {0.1, 0.1}, .resolution = 0.02},
                      .fabric = read_fabric("denim"),
                      .pins = {{.selection = std::vector{0}}}}},
          .colliders = {{.shape = Sphere{{0, -0.035, 0}, 0.03},
                         .motion = {.keys = {{}, {.time = 1, .translate = {0, 0.1, 0}}}}}}};
}

std::vector<Vec3> after_frames(SceneRun& run, int frames) {
  for (int frame = 0; frame < frames; ++frame) run.step();
  return *run.positions(0);
}

std::filesystem::path scratch_file(const std::string& name) {
  return std::filesystem::path(testing::TempDir()) / (std::to_string(getpid()) + name);
}

TEST(Scene, AProgramAndAFileMakeTheSameOne) {
  const std::filesystem::path file = scratch_file("scene.toml");
  write_bytes(file, R"(duration = 0.1
    [[cloth]]
    name = "towel"
    rectangle = { size = [0.1, 0.1], resolution = 0.02 }
    fabric = "denim"
    pins = [{ vertices = [0] }]
    [[collider]]
    sphere = { center = [0, -0.035, 0], radius = 0.03 }
    motion = [{ time = 0 }, { time = 1, translate = [0, 0.1, 0] }])");
  for (const Solver solver : {Solver::accurate, Solver::realtime}) {
    SceneRun read(file, solver);
    SceneRun made(towel_on_a_ball(), solver);
    after_frames(read, 5);
    made.restore(*SceneRun::from_bytes(SceneRun::to_bytes(*read.save())));
    EXPECT_EQ(after_frames(made, 5), after_frames(read, 5));
    EXPECT_LT(made.force_on_collider(0).y, 0);
  }
  std::filesystem::remove(file);
}

TEST(Scene, IsSimulatedAndRenderedWithoutAFile) {
  const std::filesystem::path cache = scratch_file("towel.pc2");
  const std::filesystem::path picture = scratch_file("towel.png");
  EXPECT_EQ(simulate(towel_on_a_ball(), cache).frames, 7);
  EXPECT_EQ(render(towel_on_a_ball(), picture, {.size = {{16, 12}}, .samples = 1}).frames, 1);
  EXPECT_TRUE(std::filesystem::remove(cache));
  EXPECT_TRUE(std::filesystem::remove(picture));
}

TEST(Scene, AFaultIsToldByItsKey) {
  const auto error_with = [](const std::function<void(Scene&)>& change) {
    Scene scene = towel_on_a_ball();
    change(scene);
    return error_from([&] { SceneRun{scene}; });
  };
  const Mesh triangle{.positions = {{}, {1, 0, 0}, {0, 0, 1}}, .triangles = {{0, 1, 3}}};
  const std::map<std::string, std::function<void(Scene&)>> faults{
      {"fps: ", [](Scene& s) { s.fps = 0; }},
      {"cloth: a scene needs", [](Scene& s) { s.cloths.clear(); }},
      {"cloth[0].fabric: ", [](Scene& s) { s.cloths[0].fabric = {}; }},
      {"cloth[0].translate: ", [](Scene& s) { s.cloths[0].translate.x = NAN; }},
      {"cloth[0].mesh: it has no faces", [](Scene& s) { s.cloths[0].shape = Mesh(); }},
      {"cloth[0].mesh: face 0 has vertex 3", [&](Scene& s) { s.cloths[0].shape = triangle; }},
      {"cloth[0].pins[0].vertices: ",
       [](Scene& s) { s.cloths[0].pins[0].selection = std::vector{36}; }},
      {"cloth[0].pins[0].attach: there is no collider",
       [](Scene& s) { s.cloths[0].pins[0].attach = "hand"; }},
      {"cloth[0].pressure: expected a value", [](Scene& s) { s.cloths[0].gas = Scene::Gas(); }},
      {"collider[0].box.size: ",
       [](Scene& s) {
         s.colliders[0].shape = Box{{}, {1, 1, 0}};
       }},
      {"collider[0].motion[1].time: each key",
       [](Scene& s) { s.colliders[0].motion.keys[1].time = 0; }},
      {"collider[0].cache: frame 0 has 1 vertices",
       [](Scene& s) { s.colliders[0].animation = Scene::Frames{{Vec3{}}}; }}};
  for (const auto& [message, change] : faults) EXPECT_THAT(error_with(change), HasSubstr(message));
}

TEST(Scene, DamagedBytesOfASnapshotAreRefused) {
  const SceneRun run(towel_on_a_ball());
  std::string bytes = SceneRun::to_bytes(*run.save());
  bytes[bytes.size() / 2] ^= 1;
  EXPECT_THAT(error_from([&] { SceneRun::from_bytes(bytes); }), HasSubstr("damaged"));
}

TEST(Scene, WarnsOfClothThatStartsInsideASolid) {
  Scene scene = towel_on_a_ball();
  scene.colliders = {{.name = "crate", .shape = Box{{}, {1, 1, 1}}}};
  EXPECT_THAT(SceneRun(scene).warnings(), testing::ElementsAre("'towel' starts inside 'crate'"));
}

}  // namespace
}  // namespace muslin
