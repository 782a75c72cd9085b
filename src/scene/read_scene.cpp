#include "base/limits.hpp"
#include "formats/files/file.hpp"
#include "formats/files/toml_text.hpp"
#include "formats/mesh/mesh_file.hpp"
#include "scene/reading.hpp"
#include "solvers/realtime/step_plan.hpp"

namespace muslin {
namespace {

constexpr int scene_format = 1;

constexpr Quantity acceleration{"an acceleration", "m/s2", "m/s2", -1000, 1000};
constexpr Quantity air_density{"a density", "kg/m3", "kg/m3", 0, 2000};
constexpr Quantity gustiness{"a share of the wind's speed", "", "", 0, 2};

Air read_air(const TomlTable& table) {
  table.allow({"density", "wind", "gusts"});
  const Air still;
  return {.density = table.optional_quantity("density", air_density).value_or(still.density),
          .wind = read_vector(table, "wind", quantities::speed, still.wind),
          .gusts = table.optional_quantity("gusts", gustiness).value_or(still.gusts)};
}

RealtimeSettings read_realtime(const TomlTable& table) {
  table.allow({"step", "hierarchy", "full_detail", "restitution"});
  return {
      .step = table.optional_quantity("step", quantities::step),
      .hierarchy = table.flag("hierarchy", true),
      .full_detail = table.flag("full_detail", false),
      .restitution = table.optional_quantity("restitution", quantities::restitution).value_or(0)};
}

Scene parse_scene(std::string_view text, const std::filesystem::path& path, Welding welding) {
  const TomlTable root = TomlTable::parse(text, path);
  root.check_format(scene_format);
  root.allow(
      {"format", "solver", "duration", "fps", "gravity", "air", "realtime", "cloth", "collider"});
  Scene scene{.solver = static_cast<Solver>(root.choice("solver", {"accurate", "realtime"})),
              .welding = welding,
              .fps = root.optional_quantity("fps", quantities::frame_rate).value_or(60),
              .files = {path}};
  const double frames = std::round(root.quantity("duration", quantities::time) * scene.fps);
  root.at("duration", [&] { check_limit(frames, limits::frames); });
  scene.last_frame = static_cast<int>(frames);
  scene.gravity = read_vector(root, "gravity", acceleration, scene.gravity);
  if (root.has("air")) scene.air = read_air(root.table("air"));
  if (root.has("realtime")) scene.realtime = read_realtime(root.table("realtime"));

  const std::vector<TomlTable> cloths = root.tables("cloth");
  if (cloths.empty()) root.fail("cloth", "a scene needs at least one [[cloth]]");
  for (const TomlTable& table : cloths) scene.cloths.push_back(read_cloth(table, scene));
  for (const TomlTable& table : root.tables("collider")) {
    scene.colliders.push_back(read_collider(table, scene));
  }
  for (int i = 0; i < count(cloths); ++i) {
    scene.cloths[i].pins = read_pins(cloths[i], scene.cloths[i], scene);
  }
  return scene;
}

}  // namespace

Scene read_scene(const std::filesystem::path& path, Welding welding) {
  return parse_scene(read_text(path, limits::settings_bytes), path, welding);
}

Scene scene_of_mesh(const std::filesystem::path& path, const std::string& units) {
  read_mesh(path);  // So that its faults are not told as those of a scene.
  return parse_scene(
      "duration = 1\ngravity = [0, 0, 0]\n[[cloth]]\nfabric = \"shirting\"\nself_contact = "
      "false\nname = " +
          toml_string(path.stem().string()) + "\nmesh = " + toml_string(path.filename().string()) +
          "\nunits = " + toml_string(units),
      path, Welding::seams);
}

}  // namespace muslin
