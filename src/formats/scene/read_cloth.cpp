#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fabric/fabric_file.hpp"
#include "formats/scene/reading.hpp"

namespace muslin {
namespace {

/// One value for both, or a table.
Scene::ByThread read_by_thread(const TomlTable& table, std::string_view key, const Quantity& kind) {
  if (!table.has_table(key)) {
    const std::optional<double> both = table.optional_quantity(key, kind);
    return {both, both};
  }
  const TomlTable threads = table.table(key);
  threads.allow({"warp", "weft"});
  return {threads.optional_quantity("warp", kind), threads.optional_quantity("weft", kind)};
}

Scene::Pin read_pin(const TomlTable& table) {
  table.allow({"vertices", "box", "group", "stiffness", "release", "motion", "pivot", "attach"});
  Scene::Pin pin{.selection = read_vertices(table),
                 .stiffness = table.optional_quantity("stiffness", quantities::pin_stiffness),
                 .release = table.optional_quantity("release", quantities::time),
                 .motion = read_motion(table),
                 .attach = table.optional_text("attach")};
  const std::string_view kind = table.one_of({"vertices", "box", "group"});
  if (kind == "group") pin.selection = table.text(kind);
  if (kind == "box") {
    const std::vector<double> c = table.quantities(kind, 6, quantities::coordinate);
    pin.selection = Scene::Span{{c[0], c[1], c[2]}, {c[3], c[4], c[5]}};
  }
  return pin;
}

int read_layer(const TomlTable& table) {
  const double layer = table.optional_quantity("layer", quantities::layer).value_or(1);
  if (layer != std::round(layer)) table.fail("layer", "layer takes a whole number");
  return static_cast<int>(layer);
}

void read_tearing(const TomlTable& table, Scene::Cloth& cloth) {
  cloth.tear_strain = read_by_thread(table, "tear_strain", quantities::tear_strain);
  cloth.tear_force = read_by_thread(table, "tear_force", quantities::tear_force);
  cloth.seam_strength = table.optional_quantity("seam_strength", quantities::seam_share);
  for (const TomlTable& cut : table.tables("cuts")) {
    cut.allow({"from", "to", "vertices"});
    if (cut.one_of({"from", "vertices"}) == "from") {
      cloth.cuts.emplace_back(Scene::Span{read_vector(cut, "from"), read_vector(cut, "to")});
    } else {
      cloth.cuts.emplace_back(read_vertices(cut));
    }
  }
}

}  // namespace

Scene::Cloth read_cloth(const TomlTable& table, const std::filesystem::path& folder) {
  table.allow({"name",       "mesh",          "rectangle",   "disc",      "tube",
               "pillow",     "sphere",        "units",       "translate", "rotate",
               "velocity",   "fabric",        "fabrics",     "rest",      "damping",
               "pins",       "self_contact",  "gap",         "pressure",  "held_pressure",
               "volume",     "gas",           "gas_density", "cap_holes", "tear_strain",
               "tear_force", "seam_strength", "cuts",        "shrink",    "layer"});
  Scene::Cloth cloth;
  const std::string_view kind =
      table.one_of({"mesh", "rectangle", "disc", "tube", "pillow", "sphere"});
  if (kind != "mesh") read_sheet(table, kind, cloth);
  read_object(table, folder, cloth);

  const auto fabric_at = [&](const TomlTable& parent, std::string_view key) {
    const std::string name = parent.text(key);
    return parent.at(key, [&] { return read_fabric_from(folder, name); });
  };
  cloth.fabric = fabric_at(table, "fabric");
  if (table.has("fabrics")) {
    const TomlTable fabrics = table.table("fabrics");
    for (const std::string& group : fabrics.keys()) {
      cloth.fabrics[group] = fabric_at(fabrics, group);
    }
  }

  cloth.velocity = read_vector(table, "velocity", quantities::speed, Vec3{});
  cloth.rest = static_cast<Scene::Rest>(table.choice("rest", {"mesh", "flat", "uv"}));
  cloth.shrink = read_by_thread(table, "shrink", quantities::shrinkage);
  cloth.damping = table.optional_quantity("damping", quantities::damping).value_or(cloth.damping);
  cloth.gap = table.optional_quantity("gap", quantities::gap);
  cloth.self_contact = table.flag("self_contact", true);
  cloth.layer = read_layer(table);
  for (const TomlTable& pin : table.tables("pins")) cloth.pins.push_back(read_pin(pin));
  cloth.gas = read_gas(table);
  read_tearing(table, cloth);
  return cloth;
}

}  // namespace muslin
