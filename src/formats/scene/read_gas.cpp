#include <fmt/core.h>

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/scene/reading.hpp"

namespace muslin {
namespace {

/// One value, or a list of keys.
std::vector<Vec2> read_keys(const TomlTable& table, std::string_view key, const Quantity& kind) {
  if (!table.has_array(key)) return {{0, table.quantity(key, kind)}};
  std::vector<Vec2> keys;
  for (const TomlTable& entry : table.tables(key)) {
    entry.allow({"time", "value"});
    keys.push_back({entry.quantity("time", quantities::time), entry.quantity("value", kind)});
  }
  return keys;
}

/// At 20 degrees Celsius, but for hot air at 100.
std::optional<double> read_density(const TomlTable& table) {
  if (table.has("gas_density")) return table.quantity("gas_density", quantities::gas_density);
  constexpr std::array densities{0.0, 0.166, 0.0838, 0.946};
  const int named = table.choice("gas", {"air", "helium", "hydrogen", "hot air"});
  return named == 0 ? std::nullopt : std::optional(densities[named]);
}

}  // namespace

std::optional<Scene::Gas> read_gas(const TomlTable& table) {
  if (!table.has("pressure") && !table.has("held_pressure") && !table.has("volume")) {
    for (const std::string_view key : {"gas", "gas_density", "cap_holes"}) {
      if (table.has(key)) {
        table.fail(key, fmt::format("{} needs pressure, held_pressure or volume", key));
      }
    }
    return std::nullopt;
  }
  const std::string_view key = table.one_of({"pressure", "held_pressure", "volume"});
  if (key == "pressure" && table.has_array(key)) {
    table.fail(key, "sealed gas cannot have keys; use held_pressure");
  }
  using enum Scene::Gas::Kind;
  const Scene::Gas::Kind at_pressure = key == "pressure" ? pressure : held_pressure;
  return Scene::Gas{
      .kind = key == "volume" ? volume : at_pressure,
      .keys =
          read_keys(table, key, key == "volume" ? quantities::volume_ratio : quantities::pressure),
      .density = read_density(table),
      .cap_holes = table.flag("cap_holes", false)};
}

}  // namespace muslin
