#include "formats/scene/reading.hpp"

#include <cmath>

#include "base/math.hpp"

namespace muslin {

Vec3 read_vector(const TomlTable& table, std::string_view key, const Quantity& kind,
                 std::optional<Vec3> absent) {
  if (absent && !table.has(key)) return *absent;
  const std::vector<double> values = table.quantities(key, 3, kind);
  return {values[0], values[1], values[2]};
}

Vec3 read_point(const TomlTable& table, std::string_view key) {
  return read_vector(table, key, quantities::coordinate, Vec3{});
}

Vec3 read_direction(const TomlTable& table, std::string_view key) {
  return read_vector(table, key, quantities::coordinate, Vec3{0, 1, 0});
}

Vec3 read_rotation(const TomlTable& table) {
  if (!table.has("rotate")) return {};
  const TomlTable turn = table.table("rotate");
  turn.allow({"axis", "angle"});
  const Vec3 axis = read_direction(turn, "axis");
  if (!std::isnormal(norm(axis))) turn.fail("axis", "axis has no direction");
  return turn.quantity("angle", quantities::angle) * normalized(axis);
}

Scene::Motion read_motion(const TomlTable& table) {
  Scene::Motion motion;
  if (table.has("pivot")) motion.pivot = read_vector(table, "pivot");
  for (const TomlTable& key : table.tables("motion")) {
    key.allow({"time", "translate", "rotate"});
    const Scene::Motion::Key last = motion.keys.empty() ? Scene::Motion::Key() : motion.keys.back();
    motion.keys.push_back(
        {.time = key.quantity("time", quantities::time),
         .translate = read_vector(key, "translate", quantities::coordinate, last.translate),
         .rotate = key.has("rotate") ? read_rotation(key) : last.rotate});
  }
  return motion;
}

Scene::Span read_box(const TomlTable& table) {
  const std::vector<double> c = table.quantities("box", 6, quantities::coordinate);
  return {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}};
}

std::vector<int> read_vertices(const TomlTable& table) {
  return table.whole_numbers("vertices", 0, static_cast<int>(limits::vertices.most));
}

}  // namespace muslin
