#include <filesystem>

#include "formats/scene/reading.hpp"

namespace muslin {
namespace {

constexpr int scene_format = 1;

Scene::Air read_air(const TomlTable& table) {
  table.allow({"density", "wind", "gusts"});
  const Scene::Air still;
  return {.density =
              table.optional_quantity("density", quantities::air_density).value_or(still.density),
          .wind = read_vector(table, "wind", quantities::speed, still.wind),
          .gusts = table.optional_quantity("gusts", quantities::gustiness).value_or(still.gusts)};
}

RealtimeSettings read_realtime(const TomlTable& table) {
  table.allow({"step", "hierarchy", "full_detail", "restitution", "budget"});
  return {
      .step = table.optional_quantity("step", quantities::step),
      .hierarchy = table.flag("hierarchy", true),
      .full_detail = table.flag("full_detail", false),
      .restitution = table.optional_quantity("restitution", quantities::restitution).value_or(0),
      .budget = table.optional_quantity("budget", quantities::budget)};
}

}  // namespace

Scene read_scene(const std::filesystem::path& path) {
  const TomlTable root = TomlTable::from_file(path);
  root.check_format(scene_format);
  root.allow({"format", "solver", "duration", "fps", "gravity", "air", "realtime", "cloth",
              "collider", "body", "settle"});
  Scene scene{.duration = root.quantity("duration", quantities::time),
              .solver = static_cast<Solver>(root.choice("solver", {"accurate", "realtime"})),
              .origin = {path, root.lines()}};
  scene.fps = root.optional_quantity("fps", quantities::frame_rate).value_or(scene.fps);
  scene.settle = root.optional_quantity("settle", quantities::settling).value_or(0);
  scene.gravity = read_vector(root, "gravity", quantities::acceleration, scene.gravity);
  if (root.has("air")) scene.air = read_air(root.table("air"));
  if (root.has("realtime")) scene.realtime = read_realtime(root.table("realtime"));
  for (const TomlTable& table : root.tables("cloth")) {
    scene.cloths.push_back(read_cloth(table, path.parent_path()));
  }
  for (const TomlTable& table : root.tables("collider")) {
    scene.colliders.push_back(read_collider(table, path.parent_path()));
  }
  for (const TomlTable& table : root.tables("body")) {
    scene.bodies.push_back(read_body(table, path.parent_path()));
  }
  return scene;
}

}  // namespace muslin
