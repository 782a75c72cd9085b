#include <fmt/format.h>

#include <map>

#include "base/describe.hpp"
#include "base/text.hpp"
#include "scene/reading.hpp"

namespace muslin {
namespace {

constexpr Quantity pressure{"a pressure above the ambient", "Pa", "Pa kPa mbar", -1e5, 1e6};
constexpr Quantity multiple{"a multiple of the starting volume", "", "", 0.01, 1000};
constexpr Quantity gas_density{"a gas's density", "kg/m3", "kg/m3", 0, 20};

/// One value, or a list of keys.
std::vector<Vec2> read_keys(const TomlTable& table, std::string_view key, const Quantity& kind) {
  if (!table.has_array(key)) return {{0, table.quantity(key, kind)}};
  std::vector<Vec2> keys;
  for (const TomlTable& entry : table.tables(key)) {
    entry.allow({"time", "value"});
    const double time = entry.quantity("time", quantities::time);
    if (!keys.empty() && time <= keys.back().x) {
      entry.fail("time", "each key must be later than the one before");
    }
    keys.push_back({time, entry.quantity("value", kind)});
  }
  if (keys.empty()) table.fail(key, "expected a value, or keys: [{ time = 0, value = 1 }, ...]");
  return keys;
}

/// At 20 degrees Celsius, but for hot air at 100.
std::optional<double> read_density(const TomlTable& table) {
  if (table.has("gas_density")) return table.quantity("gas_density", gas_density);
  constexpr std::array densities{0.0, 0.166, 0.0838, 0.946};
  const int named = table.choice("gas", {"air", "helium", "hydrogen", "hot air"});
  return named == 0 ? std::nullopt : std::optional(densities[named]);
}

Gas read_filling(const TomlTable& table, std::string_view key) {
  Gas gas{.density = read_density(table)};
  if (key == "pressure") {
    if (table.has_array(key)) table.fail(key, "sealed gas cannot have keys; use held_pressure");
    gas.keys = {{0, table.quantity(key, pressure)}};
  } else {
    gas.kind = key == "volume" ? Gas::Kind::volume : Gas::Kind::held;
    gas.keys = read_keys(table, key, key == "volume" ? multiple : pressure);
  }
  return gas;
}

std::vector<Chamber> chambers_of(const Mesh& mesh, const Gas& gas) {
  Mesh outward = mesh;
  orient_outward(outward);
  const std::vector<int> pieces = pieces_of(mesh);
  std::map<int, Chamber> by_piece;
  for (int index = 0; index < count(mesh.triangles); ++index) {
    Chamber& chamber =
        by_piece.try_emplace(pieces[mesh.triangles[index][0]], Chamber{gas}).first->second;
    chamber.triangles.push_back(index);
    chamber.inward.push_back(outward.triangles[index] != mesh.triangles[index]);
    chamber.area += norm(area_vector(gather(mesh.positions, mesh.triangles[index])));
  }
  std::vector<Chamber> chambers;
  for (auto& [piece, chamber] : by_piece) {
    chamber.enclose(mesh.triangles);
    chambers.push_back(std::move(chamber));
  }
  return chambers;
}

void refuse_holes(const TomlTable& table, std::string_view key, const Scene::Cloth& cloth) {
  constexpr int most_listed = 5;
  std::vector<std::string> places;
  int holes = 0;
  for (const Chamber& chamber : cloth.chambers) {
    for (const std::vector<int>& loop : chamber.enclosure.holes) {
      if (++holes > most_listed) continue;
      Vec3 middle;
      for (const int vertex : loop) middle += cloth.welded.mesh.positions[vertex] / count(loop);
      places.push_back(fmt::format("{} around {}, at vertex {}", counted(count(loop), "edge"),
                                   describe(middle), cloth.welded.source_vertices[loop[0]]));
    }
  }
  if (holes == 0) return;
  table.fail(key, fmt::format("gas needs a closed mesh, but '{}' is open, with {}: {}{}; close it, "
                              "or set cap_holes = true",
                              cloth.source.name, counted(holes, "hole"), fmt::join(places, "; "),
                              holes > most_listed ? "; and more" : ""));
}

}  // namespace

void read_gas(const TomlTable& table, Scene::Cloth& cloth) {
  if (!table.has("pressure") && !table.has("held_pressure") && !table.has("volume")) {
    for (const std::string_view key : {"gas", "gas_density", "cap_holes"}) {
      if (table.has(key)) {
        table.fail(key, fmt::format("{} needs pressure, held_pressure or volume", key));
      }
    }
    return;
  }
  const std::string_view key = table.one_of({"pressure", "held_pressure", "volume"});
  const Mesh& mesh = cloth.welded.mesh;
  cloth.chambers = chambers_of(mesh, read_filling(table, key));
  if (!table.flag("cap_holes", false)) refuse_holes(table, key, cloth);
  for (const Chamber& chamber : cloth.chambers) {
    if (key == "held_pressure" ||
        chamber.enclosure.volume(mesh.positions) > 1e-5 * std::pow(chamber.area, 1.5)) {
      continue;
    }
    table.fail(key, fmt::format("the piece near {} starts without a volume; use held_pressure",
                                describe(mesh.positions[chamber.enclosure.vertices[0]])));
  }
  for (const Chamber& chamber : cloth.chambers) {
    for (int i = 0; i < count(chamber.triangles); ++i) {
      cloth.cut.patches[chamber.triangles[i]].outward = chamber.inward[i] ? -1 : 1;
    }
  }
}

}  // namespace muslin
