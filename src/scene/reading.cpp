#include "scene/reading.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/files/file.hpp"
#include "formats/mesh/mesh_file.hpp"

namespace muslin {
namespace {

constexpr Quantity angle{"an angle", "rad", "deg rad turn", -1e5, 1e5};

Vec3 read_rotation(const TomlTable& parent) {
  if (!parent.has("rotate")) return {};
  const TomlTable table = parent.table("rotate");
  table.allow({"axis", "angle"});
  return table.quantity("angle", angle) * read_direction(table, "axis");
}

double read_mesh_unit(const TomlTable& table) {
  const std::string name = table.optional_text("units").value_or("m");
  return table.at("units", [&] { return mesh_unit(name); });
}

bool is_taken(const std::string& name, const Scene& scene) {
  const auto has_it = [&](const Scene::Object& object) { return object.source.name == name; };
  return std::ranges::any_of(scene.cloths, has_it) || std::ranges::any_of(scene.colliders, has_it);
}

}  // namespace

Vec3 read_vector(const TomlTable& table, std::string_view key, const Quantity& kind,
                 std::optional<Vec3> absent) {
  if (absent && !table.has(key)) return *absent;
  const std::vector<double> values = table.quantities(key, 3, kind);
  return {values[0], values[1], values[2]};
}

Vec3 read_direction(const TomlTable& table, std::string_view key) {
  const Vec3 vector = read_vector(table, key, quantities::coordinate, Vec3{0, 1, 0});
  if (!std::isnormal(norm(vector))) table.fail(key, fmt::format("{} has no direction", key));
  return normalized(vector);
}

std::array<Vec3, 2> read_ends(const TomlTable& table) {
  const std::array ends{read_vector(table, "from"), read_vector(table, "to")};
  if (norm(ends[1] - ends[0]) < quantities::size.lowest) {
    table.fail("to", "'from' and 'to' are the same point");
  }
  return ends;
}

Motion read_motion(const TomlTable& table, Vec3 default_pivot) {
  Motion motion{.pivot = read_vector(table, "pivot", quantities::coordinate, default_pivot)};
  for (const TomlTable& key : table.tables("motion")) {
    key.allow({"time", "translate", "rotate"});
    const Motion::Key last = motion.keys.empty() ? Motion::Key{.time = -1} : motion.keys.back();
    motion.keys.push_back(
        {.time = key.quantity("time", quantities::time),
         .translation = read_vector(key, "translate", quantities::coordinate, last.translation),
         .rotation = key.has("rotate") ? read_rotation(key) : last.rotation});
    if (motion.keys.back().time <= last.time) {
      key.fail("time", "each key must be later than the one before");
    }
  }
  return motion;
}

std::filesystem::path read_path(const TomlTable& table, std::string_view key, const Scene& scene) {
  return path_from(scene.files.front().parent_path(), table.text(key));
}

AnimatedMesh read_source(const TomlTable& table, const std::string& default_name,
                         std::optional<PolyMesh> built_in, Scene& scene) {
  AnimatedMesh source{.name = table.optional_text("name").value_or(default_name)};
  while (!table.has("name") && is_taken(source.name, scene)) source.name += "_next";
  if (source.name.empty() || source.name.find_first_of("/\\") != std::string::npos ||
      std::ranges::any_of(source.name, is_control)) {
    table.fail("name", "a name becomes part of file names, so it cannot be empty or hold a slash");
  }
  if (is_taken(source.name, scene)) {
    table.fail("name", fmt::format("the name '{}' is used twice", source.name));
  }
  source.unit = read_mesh_unit(table);
  if (built_in) {
    source.mesh = std::move(*built_in);
    for (Vec3& position : source.mesh.positions) position = position / source.unit;
  } else {
    scene.files.push_back(read_path(table, "mesh", scene));
    source.folder = scene.files.back().parent_path();
    source.mesh = table.at("mesh", [&] { return read_mesh(scene.files.back()); });
  }
  return source;
}

std::function<std::vector<Vec3>(std::vector<Vec3>)> read_placement(const TomlTable& table,
                                                                   const AnimatedMesh& source) {
  Motion motion{.pivot = source.unit * centre(bounds(source.mesh.positions))};
  if (table.has("translate") || table.has("rotate")) {
    motion.keys = {{.translation = read_vector(table, "translate", quantities::coordinate, Vec3{}),
                    .rotation = read_rotation(table)}};
  }
  return [motion, unit = source.unit](std::vector<Vec3> positions) {
    for (Vec3& position : positions) position = moved_by(motion, 0, unit * position);
    return positions;
  };
}

void finish_object(const TomlTable& table, Scene::Object& object, Scene& scene) {
  PolyMesh placed = object.source.mesh;
  placed.positions = object.positions;
  object.welded = weld(placed, scene.welding);
  if (object.welded.mesh.triangles.empty()) {
    table.fail("mesh", fmt::format("no face of '{}' has any area", object.source.name));
  }
  const double size = diagonal(bounds(object.welded.mesh.positions));
  const double largest = table.has("fabric") ? 15 : 100;
  if (table.has("mesh") && (size < 0.01 || size > largest)) {
    scene.warnings.push_back(fmt::format("'{}' is {} across; check its units", object.source.name,
                                         format_quantity(size, "m", 3)));
  }
}

const std::vector<int>& faces_of(const TomlTable& table, std::string_view key, const PolyMesh& mesh,
                                 const std::string& group) {
  if (mesh.groups.contains(group)) return mesh.groups.at(group);
  std::vector<std::string_view> names;
  for (const auto& entry : mesh.groups) names.push_back(entry.first);
  table.fail(key, fmt::format("the mesh has no group or material '{}'{}", group,
                              names.empty() ? ", nor any other" : suggest(group, names)));
}

}  // namespace muslin
