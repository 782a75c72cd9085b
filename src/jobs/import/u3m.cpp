#include "jobs/import/u3m.hpp"

#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "base/place.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "fabric/lab_data.hpp"
#include "fabric/material.hpp"
#include "fabric/quantities.hpp"
#include "formats/fabric/fabric_file.hpp"
#include "formats/files/file.hpp"
#include "formats/files/output.hpp"
#include "formats/tables/archive.hpp"
#include "jobs/import/fab.hpp"
#include "muslin/error.hpp"

namespace muslin {
namespace {

using Json = nlohmann::ordered_json;
using Neighbours = std::function<JsonValue(const std::string& name)>;

Json browzwear_values(const Fabric& fabric) {
  // Its stretch and shear are those of small loads.
  const Vec3 stretch = material_of(fabric).stretch;
  const double dyn_cm = unit_size("dyn*cm");
  Json values{
      {"name", fabric.name},
      {"mass", 1000 * fabric.weight},
      {"bend", {{"length", fabric.bending.warp / dyn_cm}, {"width", fabric.bending.weft / dyn_cm}}},
      {"stretch", {{"length", stretch.y}, {"width", stretch.x}}},
      {"shear", stretch.z}};
  if (fabric.thickness) values["thickness"] = 1000 * *fabric.thickness;
  if (fabric.friction) values["friction"] = *fabric.friction;
  return values;
}

/// Muslin's own copy holds only while no other program has changed the values beside it.
std::optional<Fabric> own_copy(const JsonValue& root, const std::string& file) {
  const std::string text = root["custom"]["muslin"]["fabric"].text();
  if (text.empty() || root["raw_data"]) return std::nullopt;
  Fabric fabric = parse_fabric(text, file + ": custom.muslin.fabric");
  const Json written = browzwear_values(fabric).flatten();
  for (const auto& [pointer, value] : written.items()) {
    JsonValue now = root["custom"]["browzwear"];
    for (const std::string_view key : split(pointer, '/')) now = now[std::string(key)];
    if (!value.is_number() || !now) continue;
    if (std::abs(now.number() - value.get<double>()) > 1e-4 * value.get<double>()) {
      return std::nullopt;
    }
  }
  return fabric;
}

Imported read_physics(const JsonValue& root, const std::string& file, const Fabric& known,
                      std::vector<std::string>& warnings) {
  const std::optional<Fabric> own = own_copy(root, file);
  if (!own) return read_fab(root, known, warnings);
  return {.fabric = *own, .record = own->lab ? own->lab->record : LabRecord()};
}

Imported read_material(const JsonValue& root, const std::string& file, const Neighbours& neighbours,
                       std::vector<std::string>& warnings) {
  if (!root["material"]) return read_physics(root, file, {}, warnings);
  const JsonValue physics = root["material"]["physics"];
  const std::string name = physics["devices"]["fab"].text();
  if (name.empty() || name == "null") physics.fail("the material has no physics file");
  const std::filesystem::path path =
      std::filesystem::path(replace_all(name, "\\", "/")).lexically_normal();
  if (path.is_absolute() || *path.begin() == "..") {
    physics["devices"]["fab"].fail(
        "the physics file must lie in the material's folder, or below it");
  }
  Fabric known{.name = root["material"]["name"].text()};
  if (physics["weight"]) known.weight = physics["weight"].quantity("g/m2", quantities::weight);
  if (physics["thickness"]) {
    known.thickness = physics["thickness"].quantity("mm", quantities::thickness);
  }
  return read_physics(neighbours(path), file, known, warnings);
}

std::string dumped(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// A version 4 UUID that follows from the fabric, so that an export can be repeated to the byte.
std::string id_of(const Fabric& fabric) {
  Random random(std::hash<std::string>()(fabric_text(fabric)));
  std::string id = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
  for (char& c : id) {
    if (c == 'x') c = "0123456789abcdef"[random.below(16)];
  }
  return id;
}

std::string u3m_physics_text(const Fabric& fabric) {
  return dumped(
      {{"schema", "1.1"},
       {"raw_data", nullptr},
       {"custom",
        {{"browzwear", browzwear_values(fabric)}, {"muslin", {{"fabric", fabric_text(fabric)}}}}}});
}

std::string u3m_material_text(const Fabric& fabric, const std::string& physics_file) {
  constexpr std::string_view no_date = "1970-01-01T00:00:00Z";
  const Json physics{{"thickness", fabric.thickness ? Json(1000 * *fabric.thickness) : Json()},
                     {"weight", 1000 * fabric.weight},
                     {"devices", {{"fab", physics_file}}},
                     {"composition", nullptr},
                     {"material_type", nullptr},
                     {"construction", nullptr}};
  const Json material{{"id", id_of(fabric)},
                      {"name", fabric.name.empty() ? "fabric" : fabric.name},
                      {"description", fabric.source},
                      {"created", no_date},
                      {"modified", no_date},
                      {"front", nullptr},
                      {"back", nullptr},
                      {"side", nullptr},
                      {"physics", physics},
                      {"metadata", nullptr}};
  return dumped({{"schema", "1.1"}, {"material", material}, {"custom", nullptr}});
}

}  // namespace

Imported read_u3m(const std::filesystem::path& path, std::vector<std::string>& warnings) {
  std::string bytes =
      read_bytes(path, extension_of(path) == ".u3ma" ? limits::file_bytes : limits::table_bytes);
  if (!is_archive(bytes)) {
    const auto beside = [&](const std::string& name) {
      return JsonValue::parse(read_bytes(path.parent_path() / name, limits::table_bytes),
                              path.parent_path() / name);
    };
    return read_material(JsonValue::parse(bytes, path), path, beside, warnings);
  }
  return with_place(path, [&] {
    const Archive archive(std::move(bytes));
    for (const std::filesystem::path material : archive.names()) {
      if (extension_of(material) != ".u3m") continue;
      const auto within = [&](const std::string& name) {
        return JsonValue::parse(archive.read(material.parent_path() / name), name);
      };
      return read_material(within(material.filename()), material, within, warnings);
    }
    throw Error("the archive holds no .u3m file");
  });
}

std::vector<std::filesystem::path> write_u3m(const std::filesystem::path& path,
                                             const Fabric& fabric) {
  if (extension_of(path) == ".json") {
    write_bytes(path, u3m_physics_text(fabric));
    return {path};
  }
  if (extension_of(path) != ".u3m") {
    throw Error(
        fmt::format("'{}' must end in .u3m, or .json for the physics alone", path.string()));
  }
  const std::string physics = path.stem().string() + "-physics.json";
  FileWriter material(path);  // So that a full disk leaves the earlier pair whole.
  material.write(u3m_material_text(fabric, physics));
  material.flush();
  write_bytes(path.parent_path() / physics, u3m_physics_text(fabric));
  material.commit();
  return {path.parent_path() / physics, path};
}

}  // namespace muslin
