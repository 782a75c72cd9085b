#include <fmt/core.h>

#include "base/limits.hpp"
#include "fabric/quantities.hpp"
#include "formats/fabric/fabric_file.hpp"
#include "formats/fabric/presets.hpp"
#include "formats/files/file.hpp"
#include "geometry/triangle.hpp"
#include "scene/reading.hpp"

namespace muslin {
namespace {

constexpr Quantity damping{"a relaxation time", "s", "ms s", 0, 10};
constexpr Quantity gap{"a contact gap", "m", "mm", 1e-5, 0.05};

Cut read_cut(const TomlTable& table, const Scene::Cloth& cloth, Scene& scene) {
  const PolyMesh& mesh = cloth.source.mesh;
  Cut cut;
  const auto add_fabric = [&](const TomlTable& parent, std::string_view key) {
    const std::string name = parent.text(key);
    const std::filesystem::path folder = scene.files.front().parent_path();
    const std::filesystem::path file = path_from(folder, name);
    cut.fabrics.push_back(parent.at(key, [&] { return read_fabric_from(folder, name); }));
    if (!is_preset_name(file, name)) scene.files.push_back(file);
  };
  add_fabric(table, "fabric");
  std::vector<int> fabric_of_face(mesh.faces.size());
  if (table.has("fabrics")) {
    const TomlTable fabrics = table.table("fabrics");
    for (const std::string& group : fabrics.keys()) {
      for (const int face : faces_of(fabrics, group, mesh, group)) {
        fabric_of_face[face] = count(cut.fabrics);
      }
      add_fabric(fabrics, group);
    }
  }
  Cut::Patch patch{
      .rest = static_cast<Cut::Rest>(table.choice("rest", {"mesh", "flat"})),
      .damping = table.optional_quantity("damping", damping).value_or(default_damping)};
  for (const FaceTriangle& triangle : cloth.welded.sources) {
    patch.fabric = fabric_of_face[triangle.face];
    patch.uvs = std::ranges::min(triangle.uvs) < 0 ? std::nullopt
                                                   : std::optional(gather(mesh.uvs, triangle.uvs));
    cut.patches.push_back(patch);
  }
  return cut;
}

}  // namespace

Scene::Cloth read_cloth(const TomlTable& table, Scene& scene) {
  table.allow({"name",       "mesh",          "rectangle",   "disc",      "tube",
               "pillow",     "sphere",        "units",       "translate", "rotate",
               "velocity",   "fabric",        "fabrics",     "rest",      "damping",
               "pins",       "self_contact",  "gap",         "pressure",  "held_pressure",
               "volume",     "gas",           "gas_density", "cap_holes", "tear_strain",
               "tear_force", "seam_strength", "cuts"});
  Scene::Cloth cloth;
  cloth.source = read_source(table, "cloth", read_sheet(table), scene);
  double vertices = count(cloth.source.mesh.positions);
  for (const Scene::Cloth& earlier : scene.cloths) vertices += count(earlier.positions);
  table.at("mesh", [&] { check_limit(vertices, limits::cloth_vertices); });
  cloth.positions = read_placement(table, cloth.source)(cloth.source.mesh.positions);
  static_cast<void>(table.text("fabric"));
  finish_object(table, cloth, scene);
  if (const int dropped = cloth.welded.dropped_triangles; dropped > 0) {
    scene.warnings.push_back(
        fmt::format("'{}' has {} without area, which are written but not simulated",
                    cloth.source.name, counted(dropped, "triangle")));
  }
  cloth.cut = read_cut(table, cloth, scene);
  read_gas(table, cloth);
  read_tearing(table, cloth);
  cloth.velocity = read_vector(table, "velocity", quantities::speed, Vec3{});
  cloth.self_contact = table.flag("self_contact", true);
  cloth.gap = table.optional_quantity("gap", gap);
  return cloth;
}

}  // namespace muslin
